"""Which code and which processor a figure comes from."""

import platform
import re
import subprocess
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def origin() -> dict[str, str | None]:
    return {"commit": _commit(), "cpu": _cpu()}


def _commit() -> str | None:
    """None, if the package is in no checkout of its own."""
    if not (_PACKAGE.parent / ".git").exists():
        return None
    commit, changes = (
        subprocess.check_output(["git", *command], cwd=_PACKAGE, text=True).strip()
        for command in (["rev-parse", "--short", "HEAD"], ["status", "--porcelain", "."])
    )
    return f"{commit} with changes" if changes else commit


def _cpu() -> str:
    """Virtual machines give many generations one name, so the family and model follow it."""
    if not (info := Path("/proc/cpuinfo")).exists():
        return platform.processor()
    fields = dict(re.findall(r"(?m)^(model name|cpu family|model)\s*: (.*)", info.read_text()))
    name = fields.pop("model name", platform.machine())
    return ", ".join([name, *(f"{key.removeprefix('cpu ')} {fields[key]}" for key in fields)])
