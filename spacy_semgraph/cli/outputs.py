"""Write a command's files without destroying anything."""

import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from ..errors import SemGraphError
from ..pipeline.folder import is_model
from ..report import is_report

_LOOKED_AT = 2**20  # scores are shorter than this, and a report shows what it is at its start


def check_place(output: Path) -> None:
    """What lies in a model's folder is a part of it, and is shipped with it."""
    path = output.resolve()
    if model := next(filter(is_model, [path, *path.parents]), None):
        raise SemGraphError(f"{output} is within the model {model}: choose another place.")
    if file := next(filter(Path.is_file, path.parents), None):
        raise SemGraphError(f"{output} cannot be made, since {file} is a file and no folder.")


def check_output(
    output: Path, inputs: Iterable[Path | None], replaceable: Callable[[bytes], bool], advice: str
) -> None:
    """replaceable: Says, from the start of a file that is in the way, whether it may go."""
    check_place(output)
    if output.is_dir():
        raise SemGraphError(f"{output} is a folder: give the name of a file.")
    if not output.is_file():
        return
    if any(path and path.exists() and output.samefile(path) for path in inputs):
        raise SemGraphError(f"{output} is an input too: choose another name for the output.")
    with output.open("rb") as file:
        start = file.read(_LOOKED_AT)
    if start and not replaceable(start):
        raise SemGraphError(f"{output} exists{advice}.")


def check_scores(output: Path, inputs: Iterable[Path | None]) -> None:
    check_output(output, inputs, _are_scores, ", and holds no scores: choose another name")


def check_report(output: Path, inputs: Iterable[Path | None]) -> None:
    check_output(output, inputs, is_report, ", and is no report: choose another name")


def _are_scores(content: bytes) -> bool:
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        return False
    return isinstance(data, dict) and "semgraph_exact" in data


def write_file(path: Path, content: str | bytes) -> None:
    """A write that fails leaves the old file as it was."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():  # such as /dev/stdout
        path.write_bytes(data)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    staging = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        staging.touch(path.stat().st_mode if path.exists() else 0o666)
        staging.write_bytes(data)
        staging.replace(path)
    finally:
        staging.unlink(missing_ok=True)
