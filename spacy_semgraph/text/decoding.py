"""From the bytes of a file to its text."""

from typing import NamedTuple

import chardet

from ..errors import SemGraphError

# What editors and spreadsheets save. Offered rarer ones too, chardet often takes a file with
# few accents for one of them, and some ASCII for UTF-7.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (*range(1250, 1259), 850, 874)),
    *("iso8859-1", "iso8859-2", "mac-roman", "koi8-r"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_SHOWN = 40  # characters on each side of the first one that is not ASCII


class Decoded(NamedTuple):
    """A file's text. Unless the file is UTF-8, ``note`` says how it was read."""

    text: str
    note: str | None


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode as ``encoding``, or else as chardet says. Raises SemGraphError."""
    if encoding is None:
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
        encoding = found["encoding"]
    if encoding is None:
        raise SemGraphError("The file is not text, or its encoding is unusual.")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SemGraphError(f"Line {line} is not valid {encoding}.") from None
    except (LookupError, ValueError):
        raise SemGraphError(f"There is no text encoding called {encoding!r:.40}.") from None
    is_utf8 = data.removeprefix(b"\xef\xbb\xbf") == text.encode(errors="replace")
    return Decoded(text, None if is_utf8 else f"Read the file as {encoding}; {_sample(text)}")


def _sample(text: str) -> str:
    """The line in which a wrong encoding would show most."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    line = max(lines, key=lambda line: len(line) - len(line.encode("ascii", "ignore")))
    at = next((at for at, char in enumerate(line) if not char.isascii()), 0)
    return f"line {lines.index(line) + 1} reads {line[max(0, at - _SHOWN) : at + _SHOWN]!r}"
