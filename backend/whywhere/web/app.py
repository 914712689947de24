"""The Flask app."""

from importlib.metadata import version
from tempfile import TemporaryFile
from typing import IO, Any

from apiflask import APIFlask
from flask import Request
from flask.json.provider import DefaultJSONProvider
from pydantic_core import from_json, to_json

from whywhere.tables.limits import Limits
from whywhere.web import guard, monitoring, openapi, pages, problems, proxy
from whywhere.web.context import store as current_store
from whywhere.web.routes import (
    about,
    admin,
    audits,
    datasets,
    explanations,
    health,
    jobs,
    methods,
    models,
    oidc,
    projects,
    rows,
    saved,
    searches,
    sessions,
    uploads,
)
from whywhere.workspace.store import Store

RESOURCES = (
    health,
    about,
    sessions,
    oidc,
    admin,
    projects,
    saved,
    uploads,
    datasets,
    rows,
    models,
    explanations,
    methods,
    searches,
    audits,
    jobs,
)
MAX_JSON_BYTES = 16 * 2**20
FORM_OVERHEAD_BYTES = 2**16


class UploadRequest(Request):
    @property  # type: ignore[misc]
    def max_content_length(self) -> int:  # type: ignore[override]
        # Only the routes that take a file may be sent something large.
        if self.endpoint in ("uploads.create_upload", "datasets.create_dataset"):
            return Limits.from_environment().file_bytes + FORM_OVERHEAD_BYTES
        return MAX_JSON_BYTES

    def _get_file_stream(self, *_args: object, **_kwargs: object) -> IO[bytes]:
        # The system's temporary directory is often small, or held in memory.
        return TemporaryFile(dir=current_store().settings.data_dir)


class Json(DefaultJSONProvider):
    def dumps(self, obj: Any, **_options: Any) -> str:
        # Quicker than the standard encoder, and a pattern's items keep their order.
        return to_json(obj).decode()

    def loads(self, s: str | bytes, **_options: Any) -> Any:
        # Unlike the standard parser, it refuses deep nesting, and text that is not Unicode.
        return from_json(s)


def create_app(store: Store) -> APIFlask:
    app = APIFlask(
        __name__,
        title="whywhere",
        version=version("whywhere"),
        spec_path="/api/openapi.json",
        docs_path=None,
    )
    app.config.update(
        OPENAPI_VERSION="3.1.0",
        AUTO_SERVERS=False,
        AUTO_404_RESPONSE=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
    )
    app.extensions["whywhere"] = store
    app.request_class = UploadRequest
    app.json = Json(app)
    app.wsgi_app = proxy.behind_proxy(app.wsgi_app, store.settings)  # type: ignore[assignment]
    monitoring.register(app, store)
    oidc.configure(app, store.settings)
    app.before_request(guard.admit)
    app.after_request(guard.add_headers)
    app.spec_processor(openapi.complete)
    problems.register(app)
    for routes in RESOURCES:
        app.register_blueprint(routes.blueprint, url_prefix="/api")
    app.register_blueprint(pages.blueprint)
    return app
