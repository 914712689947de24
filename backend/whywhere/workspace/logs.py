"""The log: text for one person's terminal, or JSON lines without cell values for a team."""

import json
import logging
import traceback
from datetime import UTC, datetime

from whywhere.workspace.settings import Settings

log = logging.getLogger("whywhere")


def configure(settings: Settings, *, take_over: str | None = None) -> None:
    """`take_over` names a logger that came with a handler of its own."""
    structured = settings.log_format == "json" or (
        settings.log_format is None and settings.needs_accounts
    )
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if structured else logging.Formatter("%(message)s"))
    logging.basicConfig(handlers=[handler], force=True)
    if take_over:
        logging.getLogger(take_over).handlers = [handler]
    logging.captureWarnings(True)
    log.setLevel(logging.INFO if structured else logging.WARNING)


def event(name: str, **fields: object) -> None:
    """Log what happened. The fields are ids, codes and durations, never a user's text."""
    log.info(name, extra={"fields": fields})


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        # The messages of warnings and exceptions often quote a cell, so only their places stay.
        if record.name == "py.warnings":
            line |= {"event": "warning", "place": record.getMessage().partition(": ")[0]}
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            line["exception"] = type(error).__name__
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line)
