"""The OpenAPI document. Run as a module, it prints it for the UI's type generator."""

import json
import re
import sys
from typing import Any

from whywhere.web.schemas.common import ErrorReply, Problem

SCHEMAS = "#/components/schemas/"


def complete(generated: object) -> dict[str, Any]:
    """Add the token and the error shape, and give each nested shape one name."""
    # APIFlask repeats a nested shape under each parent, as `Parent.Child`.
    text = re.sub(rf"(?<={SCHEMAS})(\w+\.)+", "", json.dumps(generated))
    document: dict[str, Any] = json.loads(text)
    components = document["components"]
    schemas = {name.split(".")[-1]: shape for name, shape in components["schemas"].items()}
    schemas["ErrorReply"] = ErrorReply.model_json_schema(ref_template=SCHEMAS + "{model}")
    schemas["Problem"] = schemas["ErrorReply"].pop("$defs")[Problem.__name__]
    components["schemas"] = dict(sorted(schemas.items()))
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
    for probe in ("/api/health", "/api/health/ready"):
        document["paths"][probe]["get"]["security"] = []
    content = {"application/json": {"schema": {"$ref": SCHEMAS + "ErrorReply"}}}
    for operations in document["paths"].values():
        for operation in operations.values():
            operation["responses"]["default"] = {"description": "A failure", "content": content}
    return document


if __name__ == "__main__":
    from whywhere.web.app import create_app
    from whywhere.workspace.settings import Settings
    from whywhere.workspace.store import Store

    json.dump(create_app(Store(Settings())).spec, sys.stdout, indent=2)
