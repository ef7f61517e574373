"""Training configs. The files under ``configs/`` in the repository link to these."""

from pathlib import Path
from typing import Any

from thinc.api import Config

from ..errors import SemGraphError

PRESETS = ("small", "base", "multilingual", "bilstm")


def preset_path(name: str) -> Path:
    if name not in PRESETS:
        raise SemGraphError(f"There is no preset {name!r}. Choose among: {', '.join(PRESETS)}.")
    return Path(__file__).with_name(f"{name}.cfg")


def preset_for(lang: str | None) -> str:
    """The default preset. The encoder of ``small`` knows only English."""
    return "small" if lang == "en" else "multilingual"


def default_settings(lang: str | None = "en") -> dict[str, Any]:
    """The settings of a component that is added without a config."""
    config = Config().from_disk(preset_path(preset_for(lang)), interpolate=False)
    return {k: v for k, v in config["components"]["semgraph"].items() if k != "factory"}
