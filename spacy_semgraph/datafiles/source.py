"""From a path to bytes, and from bytes to text."""

import gzip
import io
import re
import zlib
from pathlib import Path

from ..errors import SemGraphError
from ..text.decoding import decode
from . import limits
from .report import Report

_GZIP = b"\x1f\x8b"
_FENCE = re.compile(r"```\w*+ *+(?=\n)")


def read_bytes(path: str | Path, report: Report) -> bytes:
    """Read a file, decompressed if it is gzipped."""
    try:
        with open(path, "rb") as file:
            data = file.read(limits.MAX_BYTES + 1)
    except FileNotFoundError:
        raise report.error("There is no such file.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise report.error(f"Cannot read the file: {cause}.") from None
    report.check_limit(len(data), limits.MAX_BYTES, "bytes")
    if data.startswith(_GZIP):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise report.error(f"The gzip file is damaged or cut short: {error}.") from None
        report.check_limit(len(data), limits.MAX_BYTES, "bytes once decompressed")
    return data


def format_suffix(path: str | Path) -> str:
    """The lower-case extension of a file, past any ``.gz``."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def to_text(data: bytes, encoding: str | None, report: Report) -> str:
    """Decode a file. The result has no byte-order marks, and its lines end in LF."""
    remedy = report.advice("name its encoding with --encoding", "save it as UTF-8")
    try:
        text, note = decode(data, encoding)
    except SemGraphError as error:
        raise report.error(f"{error} If the file is text, {remedy}.") from None
    if note:
        report.note(f"{note}. If that is wrong, {remedy}")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Files joined with `cat` have a mark at each seam, and DOS tools end a file with ^Z.
    return text.replace("\n\ufeff", "\n").lstrip("\ufeff").removesuffix("\x1a")


def unfence(text: str) -> str:
    """Blank the Markdown code fence around data that was pasted from a chat or a web page."""
    opening = _FENCE.match(text)
    if opening and (body := text[opening.end() :].rstrip()).endswith("\n```"):
        return body.removesuffix("```")
    return text


def split_lines(text: str, report: Report) -> list[str]:
    """Split at LF only: ``str.splitlines`` also splits at characters that sentences hold."""
    report.check_limit(text.count("\n"), limits.MAX_ROWS, "rows")
    return text.split("\n")
