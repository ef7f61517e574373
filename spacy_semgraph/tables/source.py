"""From a path to bytes, and from bytes to text."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import zlib
from pathlib import Path

from ..errors import DataError
from . import limits
from .report import Report, show

_GZIP = b"\x1f\x8b"
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),  # starts like UTF-16's, so it comes first
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 2**16
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_NON_ASCII = re.compile("[^\x00-\x7f]+")
_FENCE = re.compile(r"```\w*+ *+(?=\n)")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")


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


def decode(data: bytes, encoding: str | None, report: Report) -> str:
    """Decode a file. The result has no byte-order marks, and its lines end in LF."""
    marked = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    encoding = marked or encoding or _unmarked_utf16(data)
    text = _decode_as(data, encoding, report) if encoding else _decode_unknown(data, report)
    if len(_CONTROL.findall(text, 0, _SAMPLE)) > 2 + min(len(text), _SAMPLE) // 50:
        raise _encoding_error("The file is not text, or its encoding is unusual.", report)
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


def _unmarked_utf16(data: bytes) -> str | None:
    sample = data[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 10, 4 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_as(data: bytes, encoding: str, report: Report) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        cause = f"The file is not valid {encoding} at byte {error.start}."
        raise _encoding_error(cause, report) from None
    except (LookupError, ValueError):
        cause = f"Cannot decode text as {show(encoding)}. Give --encoding a name such as cp1252."
        raise report.error(cause) from None


def _decode_unknown(data: bytes, report: Report) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    window = data.decode("utf-8", "surrogateescape")
    start = found.start() if (found := _ESCAPED_BYTE.search(window)) else 0
    window = window[max(0, start - _SAMPLE) : start + _SAMPLE]
    runs = _NON_ASCII.findall(window)
    invalid = sum(bool(_ESCAPED_BYTE.search(run)) for run in runs)
    if len(runs) - invalid > len(runs) / 10:
        cause = "This line is not UTF-8, though other parts of the file seem to be."
        raise _encoding_error(cause, report, line)
    # Western text has accents here and there. Other scripts read as long runs of them.
    if sum(len(run) > 2 for run in runs) <= len(runs) / 4:
        try:
            text = data.decode("cp1252")
        except UnicodeDecodeError:
            pass
        else:
            flag = report.advice("; pass --encoding if that is wrong", "")
            report.note(f"The file is not UTF-8, and was read as Windows-1252{flag}")
            return text
    raise _encoding_error("The file is not UTF-8, UTF-16 or Windows-1252 text.", report, line)


def _encoding_error(cause: str, report: Report, line: int | None = None) -> DataError:
    flag = report.advice(", or name its encoding with --encoding", "")
    return report.error(f"{cause} Save it as UTF-8{flag}.", line)
