"""What users are told when a request or a job fails."""

import errno
import logging
import sqlite3
from typing import Any

from whywhere.errors import InputError

log = logging.getLogger("whywhere")


def describe(error: Exception) -> dict[str, Any]:
    """Give a code and a message. An unexpected failure goes to the log, not to the user."""
    if isinstance(error, InputError):
        column = {} if error.column is None else {"column": error.column}
        return {"code": error.code, "message": str(error), **column}
    if _disk_is_full(error):
        message = "The server's disk is full, so nothing was stored. Free some space and try again."
        return {"code": "disk_full", "message": message}
    log.error("Unexpected failure", exc_info=error)
    return {
        "code": "internal_error",
        "message": "Something went wrong. The server's log says what.",
    }


def _disk_is_full(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or _disk_is_full(error.__cause__)
    )
