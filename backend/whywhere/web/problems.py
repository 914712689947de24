"""Every failure becomes `{"error": {"code", "message"}}`."""

from typing import Any

from apiflask import APIFlask, HTTPError
from flask import request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from whywhere.errors import InputError
from whywhere.workspace import failures

Answer = tuple[dict[str, Any], int]

STATUS = {
    "wrong_password": 403,
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "too_many_requests": 429,
    "internal_error": 500,
    "unavailable": 503,
    "disk_full": 507,
}


def answer(error: Exception) -> Answer:
    if isinstance(error, HTTPException):
        code = error.name.lower().replace(" ", "_")
        return {"error": {"code": code, "message": _explain(error)}}, error.code or 500
    problem = failures.describe(error)
    return {"error": problem}, STATUS.get(problem["code"], 422)


def _explain(error: HTTPException) -> str | None:
    if isinstance(error, RequestEntityTooLarge) and request.mimetype == "multipart/form-data":
        megabytes = (request.max_content_length or 0) / 2**20
        return f"The upload is larger than this server's limit of {megabytes:,.0f} MB."
    return error.description


def _answer_invalid(error: HTTPError) -> Answer:
    faults = [
        f"{field}: {messages[0]}."
        for fields in error.detail.values()
        for field, messages in fields.items()
    ]
    return answer(InputError(" ".join(faults[:5]), code="invalid_request"))


def register(app: APIFlask) -> None:
    for kind in (Exception, HTTPException):
        app.register_error_handler(kind, answer)
    app.register_error_handler(HTTPError, _answer_invalid)
