"""What users are told when a request or a job fails."""

import errno
import re
import sqlite3
from typing import Any

from sqlalchemy.exc import DataError, IntegrityError, NoResultFound, OperationalError
from sqlalchemy.orm.exc import StaleDataError

from whywhere.errors import InputError
from whywhere.workspace.logs import log

_POSTGRES_DISK_FULL = "53100"
# numpy reports a full disk in these words, without an errno.
_SHORT_WRITE = re.compile(r"\d+ requested and \d+ written")


def describe(error: Exception) -> dict[str, Any]:
    """Give a code and a message. An unexpected failure goes to the log, not to the user."""
    if isinstance(error, InputError):
        column = {} if error.column is None else {"column": error.column}
        return {"code": error.code, "message": str(error), **column}
    if _disk_is_full(error):
        message = "The server's disk is full, so nothing was stored. Free some space and try again."
        return {"code": "disk_full", "message": message}
    if isinstance(error, IntegrityError | NoResultFound | StaleDataError):
        log.warning("Two changes met", exc_info=error)
        return {"code": "conflict", "message": "It was changed or deleted just now. Try again."}
    if isinstance(error, DataError):
        log.warning("The database refused a value", exc_info=error)
        message = "The database cannot store one of these values, such as text with a NUL."
        return {"code": InputError.code, "message": message}
    if isinstance(error, OperationalError):
        log.error("The database is unavailable", exc_info=error)
        return {"code": "unavailable", "message": "The database is unavailable. Try again shortly."}
    log.error("Unexpected failure", exc_info=error)
    return {
        "code": "internal_error",
        "message": "Something went wrong. The server's log says what.",
    }


def _disk_is_full(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == _POSTGRES_DISK_FULL
        or (isinstance(error, OSError) and bool(_SHORT_WRITE.fullmatch(str(error))))
        or _disk_is_full(error.__cause__)
    )
