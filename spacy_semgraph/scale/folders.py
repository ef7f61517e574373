"""Find the files of a corpus, laid out as Spark and Hive write them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ..errors import SemGraphError

FORMATS = {".jsonl": ".jsonl", ".ndjson": ".jsonl", ".json": ".jsonl", ".parquet": ".parquet"}
_SCHEME = re.compile(r"([A-Za-z][\w+.-]+):(?:/|\Z)")  # one letter is a drive
_NULL = "__HIVE_DEFAULT_PARTITION__"


def require_local(path: Path) -> None:
    """Refuse a URL, which would be taken for a folder with a colon in its name."""
    if scheme := _SCHEME.match(path.as_posix()):
        raise SemGraphError(
            f"A URL such as {scheme[1]}://{path.as_posix()[scheme.end() :]} is not supported. "
            "Give a path on this machine, or on a mounted file system."
        )


def find_files(source: Path) -> tuple[list[Path], dict[Path, str]]:
    """The files of a corpus, and why each other thing in its folder is passed over."""
    require_local(source)
    if not source.exists():
        raise SemGraphError(f"{source} does not exist.")
    found = dict(_walk(source)) if source.is_dir() else {source: _fault(source)}
    files = [path for path, cause in found.items() if cause is None]
    others = {path: cause for path, cause in found.items() if cause is not None}
    if not files:
        causes = "".join(f" {path} is passed over: {others[path]}." for path in list(others)[:3])
        raise SemGraphError(f"{source} holds no JSON Lines or Parquet.{causes}")
    return files, others


def partitions(path: Path) -> dict[str, str | None]:
    """The columns that the folders above a file give it, as ``lang=en`` does."""
    pairs = (folder.partition("=") for folder in path.parent.parts)
    return {
        unquote(name): None if value == _NULL else unquote(value)
        for name, sign, value in pairs
        if name and sign
    }


def _walk(folder: Path) -> Iterator[tuple[Path, str | None]]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise SemGraphError(f"Cannot read {folder}: {error.strerror}.") from None
    for path in paths:
        if path.name.startswith(".") or (path.name.startswith("_") and "=" not in path.name):
            yield path, f"its name starts with {path.name[0]!r}"
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path)
        else:
            yield path, _fault(path)


def _fault(path: Path) -> str | None:
    if not path.is_file():
        return "it is a link or a device, and no file"
    if path.suffix.lower() not in FORMATS:
        return f"its name does not end in {', '.join(FORMATS)}"
    if path.suffix.lower() == ".json" and not _has_an_object_a_line(path):
        return "it does not hold one JSON object a line"
    return None


def _has_an_object_a_line(path: Path) -> bool:
    """Go by the first two lines, of which one may be a bad row. An empty part has no rows."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            start = file.read(1024).lstrip()
            if not start.startswith("{"):  # a list may be one line of any length
                return not start
            file.seek(0)
            for _, line in zip(range(2), filter(str.strip, file), strict=False):
                with suppress(ValueError, RecursionError):
                    return isinstance(json.loads(line), dict)
    except OSError as error:
        raise SemGraphError(f"Cannot read {path}: {error.strerror}.") from None
    return False
