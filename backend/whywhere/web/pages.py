"""Serving the built UI."""

from pathlib import Path

from apiflask import APIBlueprint
from flask import Response, abort, request, send_from_directory
from markupsafe import escape

STATIC = Path(__file__).with_name("static")
YEAR_SECONDS = 365 * 24 * 3600

blueprint = APIBlueprint("pages", __name__, enable_openapi=False)


@blueprint.get("/assets/<path:name>")
def asset(name: str) -> Response:
    # Each asset's name holds a hash of its content.
    return send_from_directory(STATIC / "assets", name, max_age=YEAR_SECONDS)


@blueprint.get("/")
@blueprint.get("/<path:view>")
def page(view: str = "") -> Response:
    if view.startswith("api/"):
        abort(404, "There is no such route. /api/openapi.json lists them.")
    index = STATIC / "index.html"
    if not index.exists():
        abort(404, "The UI is not built. In a checkout, `make run` builds it.")
    base = f'<base href="{escape(request.script_root)}/"'
    return Response(index.read_text("utf-8").replace('<base href="/"', base))
