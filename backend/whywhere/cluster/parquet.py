"""A Parquet file or directory as partitions: runs of row groups that one task can read.

They depend on the files alone, never on the number of workers.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from whywhere.cluster.runner import Runner
from whywhere.errors import InputError

PARTITION_CELLS = 10_000_000
PARTITION_ROWS = 500_000
# A task has all of its partition's files open.
PARTITION_FILES = 64
TEXT = pa.dictionary(pa.int32(), pa.large_string())

_HIVE_NULLS = ("__HIVE_DEFAULT_PARTITION__", "")
# A code with a leading zero stays text.
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")


@dataclass(frozen=True)
class File:
    """`keys` are the columns that its path gives, as in ``year=2024/``."""

    path: Path
    keys: dict[str, str | None]
    version: tuple[int, int]


@dataclass
class Partition:
    """So many `rows` from the dataset's row `start` on, as row groups by file."""

    start: int
    rows: int
    pieces: list[tuple[File, list[int]]]


@dataclass(frozen=True)
class Dataset:
    """`schema` gives all text the type `TEXT`.

    `categorical` tells, for each column that was saved as categories, whether they are ordered.
    """

    schema: pa.Schema
    categorical: dict[str, bool]
    partitions: list[Partition]


def open_dataset(path: Path, runner: Runner) -> Dataset:
    """Read the files' footers. Rows are in the order of the paths as text."""
    files = _list_files(path)
    schemas, sizes = zip(*runner.map(_read_footer, files), strict=True)
    categorical = {
        field.name: field.type.ordered
        for schema in schemas
        for field in schema
        if pa.types.is_dictionary(field.type) and _is_text(field.type)
    }
    try:
        schema = pa.unify_schemas(list(map(_plain, schemas)), promote_options="permissive")
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise _unreadable(path, f"Its files do not make one table. {error}") from None
    fields = [field for field in schema if not _UNNAMED_INDEX.fullmatch(field.name)]
    for key in dict.fromkeys(key for file in files for key in file.keys):
        if key not in schema.names:
            whole = all(_WHOLE.fullmatch(file.keys.get(key) or "0") for file in files)
            fields.append(pa.field(key, pa.int64() if whole else pa.large_string()))
    if not fields or not any(map(sum, sizes)):
        raise InputError(f"{path} has no rows.", code="empty_table")
    most_rows = min(PARTITION_ROWS, PARTITION_CELLS // len(fields))
    schema = pa.schema([(one.name, TEXT if _is_text(one.type) else one.type) for one in fields])
    return Dataset(schema, categorical, _gather(files, list(sizes), most_rows))


def _list_files(path: Path) -> list[File]:
    root = path.expanduser().absolute()
    files = []
    for one in sorted(root.rglob("*"), key=str) if root.is_dir() else [root]:
        names = one.relative_to(root).parts
        # Writers leave files such as _SUCCESS and .part-0.crc beside the data.
        if one.is_file() and not any(name[0] in "._" and "=" not in name for name in names):
            pairs = (map(unquote, name.split("=", 1)) for name in names[:-1] if "=" in name)
            keys = {key: None if value in _HIVE_NULLS else value for key, value in pairs}
            files.append(File(one, keys, _version(one)))
    if not files:
        raise _unreadable(path, "There is no such Parquet file, or directory of them.")
    return files


def _version(path: Path) -> tuple[int, int]:
    # Mounts of one file system can differ in the fractions of a second.
    status = path.stat()
    return status.st_size, int(status.st_mtime)


def _read_footer(file: File) -> tuple[pa.Schema, list[int]]:
    with _reading(file), pq.ParquetFile(file.path) as parquet:
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        return parquet.schema_arrow.remove_metadata(), [group.num_rows for group in groups]


def _values_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _is_text(kind: pa.DataType) -> bool:
    return _values_type(kind) in (pa.string(), pa.large_string(), pa.string_view())


def _plain(schema: pa.Schema) -> pa.Schema:
    return pa.schema(
        (one.name, pa.large_string() if _is_text(one.type) else _values_type(one.type))
        for one in schema
    )


def _gather(files: list[File], sizes: list[list[int]], most_rows: int) -> list[Partition]:
    partitions = [last := Partition(0, 0, [])]
    for file, groups in zip(files, sizes, strict=True):
        for group, rows in enumerate(groups):
            if not rows:
                continue
            if last.rows and (last.rows + rows > most_rows or len(last.pieces) == PARTITION_FILES):
                partitions.append(last := Partition(last.start + last.rows, 0, []))
            if not last.pieces or last.pieces[-1][0] is not file:
                last.pieces.append((file, []))
            last.pieces[-1][1].append(group)
            last.rows += rows
    return partitions


class Reader:
    """Reads a partition one column at a time."""

    def __init__(self, partition: Partition) -> None:
        self._pieces = []
        for file, groups in partition.pieces:
            with _reading(file):
                schema = pq.read_schema(file.path)
                text = [field.name for field in schema if _is_text(field.type)]
                parquet = pq.ParquetFile(file.path, read_dictionary=text)
            self._pieces.append((file, groups, parquet, set(schema.names)))

    def column(self, field: pa.Field) -> pa.ChunkedArray:
        """Return a column in the dataset's type. In a file that lacks it, it is missing."""
        chunks = []
        for file, groups, parquet, names in self._pieces:
            with _reading(file):
                if field.name in names:
                    found = parquet.read_row_groups(groups, [field.name], use_threads=False)
                    values = found[field.name]
                else:
                    rows = sum(parquet.metadata.row_group(group).num_rows for group in groups)
                    values = pa.chunked_array([pa.repeat(file.keys.get(field.name), rows)])
                if field.type == TEXT and not pa.types.is_dictionary(values.type):
                    values = values.cast(pa.large_string()).dictionary_encode()
                chunks += values.cast(field.type).chunks
        return pa.chunked_array(chunks, field.type)


@contextmanager
def _reading(file: File) -> Iterator[None]:
    try:
        if _version(file.path) != file.version:
            raise _unreadable(file.path, "It has changed since the search began.")
        yield
    except FileNotFoundError:
        raise _unreadable(file.path, "Every worker must find it at this same path.") from None
    except (OSError, pa.ArrowInvalid) as error:
        raise _unreadable(file.path, f"It is not Parquet, or is damaged: {error}") from None


def _unreadable(path: Path, reason: str) -> InputError:
    return InputError(f"Cannot read {path}. {reason}", code="unreadable_file")
