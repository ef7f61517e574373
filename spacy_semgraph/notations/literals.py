"""The spelling of numbers and of the characters inside strings."""

import math
import re
import sys
import unicodedata

NUMBER = re.compile(r"[+-]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][+-]?(?P<power>[0-9]++))?")

UNPRINTABLE = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff"
"""For a character class: what would break a line, upset a terminal or fail to encode."""

_MAX_POWER_DIGITS = 4
_NEEDS_ESCAPE = re.compile(rf"[\\{UNPRINTABLE}]")
_SHORT_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_ESCAPE = re.compile(
    r"\\(?:(?P<hex>x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|(?P<octal>[0-7]{1,3})"
    r"|N\{(?P<name>[A-Za-z0-9 -]{1,100})\}|(?P<char>.))",
    re.DOTALL,
)
_CODE = re.compile(r"\\u([0-9a-fA-F]{4})")
_MEANINGS = {
    **dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True)),
    **{char: char for char in "\\'\"`‘’“”"},
    "\n": "",
}


def is_number(text: str) -> bool:
    """Whether ``text`` is a decimal number in the range of a float."""
    match = NUMBER.fullmatch(text)
    if match is None or len(match["power"] or "") > _MAX_POWER_DIGITS:
        return False
    return math.isfinite(float(text))


def escape_code(match: re.Match[str]) -> str:
    """Spell the matched character, of the basic plane, by its code point."""
    return f"\\u{ord(match[0]):04x}"


def escape_first(name: str) -> str:
    """Spell the first character, which is ASCII, by its code point."""
    return f"\\u{ord(name[0]):04x}{name[1:]}"


def resolve_codes(name: str) -> str:
    """Undo ``escape_code``, and no other escape."""
    return _CODE.sub(lambda match: chr(int(match[1], 16)), name) if "\\" in name else name


def quote(value: str, mark: str) -> str:
    """Put ``value`` between two of ``mark``, on one line, with Python's escapes."""
    body = _NEEDS_ESCAPE.sub(lambda m: _SHORT_ESCAPES.get(m[0]) or escape_code(m), value)
    return mark + body.replace(mark, "\\" + mark) + mark


def unescape(body: str) -> str:
    """Resolve Python's escapes. Unlike in ``unicode_escape``, a broken one stays as it is."""
    return _ESCAPE.sub(_resolve, body)


def _resolve(match: re.Match[str]) -> str:
    if match["char"]:
        return _MEANINGS.get(match["char"], match[0])
    if match["name"]:
        try:
            return unicodedata.lookup(match["name"])
        except KeyError:
            return match[0]
    code = int(match["hex"][1:], 16) if match["hex"] else int(match["octal"], 8)
    return chr(code) if code <= sys.maxunicode else match[0]
