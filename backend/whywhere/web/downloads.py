"""Tables as files, streamed a part at a time."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import pandas as pd
from flask import Response

from whywhere.tables.export import csv_text, records
from whywhere.web.schemas.common import Format


def file_reply(content_type: str) -> dict[int | str, dict[str, Any]]:
    """Describe a reply that is not JSON, for the OpenAPI document."""
    return {200: {"description": "The file", "content": {content_type: {"schema": {}}}}}


FILE_REPLY = file_reply("*/*")


def download(frames: Iterable[pd.DataFrame], name: str, file_format: Format) -> Response:
    # Make the first part now, while a mistake can still be answered with an error.
    rest = iter(frames)
    parts = chain([next(rest)], rest)
    if file_format == "csv":
        response = Response(_as_csv(parts), mimetype="text/csv")
    else:
        response = Response(_as_json(parts), mimetype="application/json")
    response.headers.set("Content-Disposition", "attachment", filename=f"{name}.{file_format}")
    return response


def _as_csv(frames: Iterable[pd.DataFrame]) -> Iterator[str]:
    # Without the byte order mark, Excel garbles the ≤ in every pattern.
    yield "\N{BYTE ORDER MARK}"
    for place, frame in enumerate(frames):
        yield csv_text(frame, header=place == 0)


def _as_json(frames: Iterable[pd.DataFrame]) -> Iterator[str]:
    yield "["
    for place, frame in enumerate(frames):
        rows = (json.dumps(row, ensure_ascii=False) for row in records(frame))
        yield (",\n" if place else "") + ",\n".join(rows)
    yield "]\n"
