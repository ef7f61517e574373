"""Training configs. The files under ``configs/`` in the repository link to these."""

from pathlib import Path

from thinc.api import Config

from ..errors import SemGraphError

PRESETS = ("small", "base", "multilingual", "bilstm")


def preset_path(name: str) -> Path:
    if name not in PRESETS:
        raise SemGraphError(f"There is no preset {name!r}. Choose among: {', '.join(PRESETS)}.")
    return Path(__file__).with_name(f"{name}.cfg")


DEFAULTS = Config().from_disk(preset_path("small"), interpolate=False)["components"]["semgraph"]
"""The settings of a component that is added without a config."""
