"""Recognise a file by its first bytes, and unpack it within the limits."""

import bz2
import gzip
import io
import lzma
import mmap
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from contextlib import suppress
from typing import IO, Any, Literal

import pyarrow as pa

from whywhere.errors import InputError
from whywhere.tables.limits import Limits
from whywhere.tables.scanning import Text, as_one_cell

Container = Literal["parquet", "xlsx", "xls", "text"]

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)
_CHUNK_BYTES = 2**22
_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh[1-9]1AY": bz2, b"\xfd7zXZ": lzma}
_NOT_TABLES = {
    rb"\x80[\x02-\x05]|x[\x01\x9c\xda]": "a pickle or a saved model",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": "an image",
    rb"%PDF-": "a PDF document",
    rb"SQLite format 3": "a database",
    rb"PK\x03\x04|\x1f\x8b|PAR1\x15": "an archive of something other than text",
    rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[': "JSON",
    rb"(?i)\s*<(\?xml|!doctype|html|table>)": "a web page or XML",
}


def not_a_table(cause: str) -> InputError:
    return InputError(
        f"It is not a table: {cause}. Use a CSV, TSV, Excel, Parquet or ARFF file.",
        code="not_a_table",
    )


def buffered(stream: IO[bytes], limits: Limits) -> IO[bytes]:
    """Return the rest of a stream, such as a pipe, as a file that can be read twice."""
    file = io.BytesIO()
    while chunk := stream.read(_CHUNK_BYTES):
        file.write(chunk)
        limits.check(file_bytes=file.tell())
    return file


def container_of(file: IO[bytes]) -> Container:
    start = _start(file)
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return "xls"
    if start.startswith(b"PK\x03\x04") and "xl/workbook.xml" in zipfile.ZipFile(file).namelist():
        return "xlsx"
    return "text"


def read_text(file: IO[bytes], limits: Limits, *, at_most: int | None) -> tuple[Text, bool]:
    """Return a file's text as UTF-8, and whether it was cut after about ``at_most`` bytes."""
    packed = file.seek(0, io.SEEK_END)
    stream = _unpacked(file)
    if stream is file and at_most is None and packed > _CHUNK_BYTES:
        limits.check_unpacked(packed, packed=packed)
        return _as_utf8(_read_at_once(file, packed)), False
    chunks: list[bytes] = []
    total, is_cut = 0, False
    while not is_cut and (chunk := stream.read(_CHUNK_BYTES)):
        if not chunks:
            _refuse_other_formats(chunk[:256])
        is_cut = at_most is not None and total >= at_most
        chunks.append(chunk[: _safe_cut(chunk)] if is_cut else chunk)
        total += len(chunk)
        limits.check_unpacked(total, packed=packed)
    return _as_utf8(b"".join(chunks)), is_cut


def _read_at_once(file: Any, size: int) -> Text:
    """Read into huge pages: as `bytes`, page faults would take a quarter of the whole import."""
    _refuse_other_formats(file.read(256))
    text = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    with suppress(AttributeError, OSError):  # Only Linux has them.
        text.madvise(mmap.MADV_HUGEPAGE)
    file.seek(0)
    if file.readinto(text) < size:
        raise EOFError("it shrank while it was read")
    return text


def _safe_cut(chunk: bytes) -> int:
    """Return a place to cut that splits no character, in UTF-16 either."""
    found = re.search(rb"(?s)^(..)*?[\0-\x7f]{2}", chunk)
    return found.end() if found else len(chunk)


def _start(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(16)
    file.seek(0)
    return start


def _unpacked(file: IO[bytes]) -> IO[bytes]:
    start = _start(file)
    for signature, module in _DECOMPRESSORS.items():
        if re.match(signature, start):
            stream: IO[bytes] = module.open(file, "rb")
            return stream
    if not start.startswith(b"PK\x03\x04"):
        return file
    archive = zipfile.ZipFile(file)
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not re.search(r"(^|/)(\.|__MACOSX)", member.filename)
    ]
    if len(members) != 1:
        raise not_a_table(f"it is an archive of {len(members)} files, or a document")
    if members[0].flag_bits & 1:
        raise InputError("It is protected by a password. Unpack it first.", code="unreadable_file")
    return archive.open(members[0])


def _refuse_other_formats(start: bytes) -> None:
    for signature, description in _NOT_TABLES.items():
        if re.match(signature, start):
            raise not_a_table(f"it looks like {description}")


def _as_utf8(text: Text) -> Text:
    if text.find(b"\0") < 0 and text[:3] != BOM_UTF8:
        with suppress(pa.ArrowInvalid):
            as_one_cell(text).cast(pa.large_string())
            return text  # Nothing to decode, and no copy to make.
    from charset_normalizer import from_bytes

    content = text[:]
    encodings = ["utf_8", "utf_16", "cp1252"]
    # Tables are not prose, so no amount of punctuation may rule an encoding out.
    matches = from_bytes(content, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    match = min(matches, key=lambda match: encodings.index(match.encoding), default=None)
    if match is not None and match.encoding != "utf_8":
        content = str(match).encode()
    if match is None or b"\0" in content[:4096].partition(b"\n")[0]:
        raise not_a_table("it is not text in UTF-8, UTF-16 or Windows-1252")
    if b"\0" in content:  # Fixed-width exports pad their text with it.
        content = content.replace(b"\0", b"")
    return content.removeprefix(BOM_UTF8)
