"""The text that a spreadsheet shows for a stored value.

This is by hand because openpyxl gives a cell's number format, but does not apply it.
"""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal

# A literal (quoted, escaped, a currency or padding), a colour, or else a code.
_TOKEN = re.compile(
    r"""  "([^"]*)" | \\(.) | \[\$([^\]-]*)(?:-[0-9A-F]{1,4})?\] | _(.) | \*. | \[[a-z]{3,}\d*\]
        | (?P<code> general | am/pm | y+ | m+ | d+ | h+ | s+ | . )""",
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN_CODES = frozenset(" $€£¥-+():!^&'~{}<>=%")
_DIGITS = re.compile(r"(?P<whole>[#0]+(?:,[#0]+)*)(?:\.(?P<places>0*#*))?")
_DATE_CODES = {"yyyy": "%Y", "yy": "%y", "mm": "%m", "dd": "%d", "ss": "%S", "am/pm": "%p"}
# These two stand for the short date of whichever computer opens the file.
_LOCAL_DATES = ("mm-dd-yy", "m/d/yy h:mm")
_MAX_FORMAT = 255
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)

_Section = list[tuple[str, str]]  # each token's code, or else "" and its literal text


def shown(value: object, number_format: str) -> str | None:
    """What a cell shows, or None if that depends on the computer, or the format is a rare one."""
    if isinstance(value, bool):
        return str(value).upper()
    if number_format in ("General", "@") and isinstance(value, str | int | float):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    sections = _sections(number_format[:_MAX_FORMAT])
    if isinstance(value, str):
        if ("@", "") not in sections[-1]:
            return value
        return "".join(value if code == "@" else code + text for code, text in sections[-1]).strip()
    if isinstance(value, int | float):
        return _signed(Decimal(f"{value:.15g}"), sections)
    if isinstance(value, datetime.date | datetime.time) and number_format not in _LOCAL_DATES:
        return None if "[$-F" in number_format.upper() else _date(value, sections[0])
    return None


def _sections(number_format: str) -> list[_Section]:
    sections: list[_Section] = [[]]
    for token in _TOKEN.finditer(number_format):
        if token["code"] == ";":
            sections.append([])
        elif token["code"]:
            sections[-1].append((token["code"].lower(), ""))
        else:
            sections[-1].append(("", token[1] or token[2] or token[3] or " " * bool(token[4])))
    return sections


def _signed(value: Decimal, sections: list[_Section]) -> str | None:
    """A format's sections are for positive numbers, negative ones and zero."""
    sections = [section for section in sections if ("@", "") not in section] or sections
    if any(("[", "") in section for section in sections):  # a condition chooses among them
        return None
    own = 1 if value < 0 else 2 if value == 0 else 0
    own = own if own < len(sections) else 0
    text = _number(abs(value), sections[own])
    return ("-" if value < 0 and not own else "") + text.strip() if text else None


def _number(value: Decimal, section: _Section) -> str | None:
    codes = [code for code, _ in section]
    value *= 100 ** codes.count("%")
    places = [at for at, code in enumerate(codes) if code and code not in _PLAIN_CODES]
    pieces = [code + text for code, text in section]
    pattern = "".join(codes[at] for at in places)
    if not pattern.strip("?"):
        return "".join(pieces).replace("?", " ") if not (pattern and value) else None
    if pattern == "general":
        digits = f"{value:f}"
    elif match := _DIGITS.fullmatch(pattern):
        digits = _digits(value, match["whole"], match["places"])
    else:
        return None
    if places[-1] - places[0] >= len(places) and pattern.strip("#0"):
        return None
    # From the right, a digit for each place, as in 000-0000. The first takes what is left.
    for at in reversed(places[1:]):
        digits, pieces[at] = digits[:-1], digits[-1:]
    pieces[places[0]] = digits
    return "".join(pieces)


def _digits(value: Decimal, whole: str, places: str | None) -> str:
    rounded = value.quantize(Decimal(1).scaleb(-len(places or "")), context=_ROUNDING)
    before, _, after = f"{rounded:f}".partition(".")
    before = before.lstrip("0").zfill(whole.count("0"))
    if "," in whole:
        before = ",".join(before[max(0, at - 3) : at] for at in range(len(before), 0, -3)[::-1])
    if places is None:
        return before
    return f"{before}.{after.rstrip('0').ljust(places.count('0'), '0')}"


def _date(value: datetime.date | datetime.time, section: _Section) -> str | None:
    """Names of months and days are in the computer's language, and so are not known."""
    units = "".join(code[0] for code, _ in section if code.isalpha())
    hour = "%I" if ("am/pm", "") in section else "%H"
    pieces, at = [], 0
    for code, text in section:
        if not code.isalpha() and code != "am/pm":
            if code in ("0", "[", "#"):
                return None
            pieces.append(code + text)
            continue
        directive = {**_DATE_CODES, "hh": hour}.get(code * 2 if len(code) == 1 else code)
        if directive == "%m" and (units[:at].endswith("h") or units[at + 1 :].startswith("s")):
            directive = "%M"
        if directive is None:
            return None
        piece = value.strftime(directive)
        pieces.append(piece.removeprefix("0") if code in ("m", "d", "h", "s") else piece)
        at += code.isalpha()
    return "".join(pieces)
