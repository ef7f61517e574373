"""Bring what an earlier release stored up to today's format. Nothing else knows an older one."""

from typing import Any

from ..inference.graphs.lemmas import Lemmas
from ..values import hashed

_SIGNS = ("bias", "surprise_with_splits", "unused", "distance")
_COSTS = {"unused": 0.7, "unseen": 0.5, "guessed": 2.0, "far": 1.5}


def upgrade(part: str, data: Any) -> Any:
    """A part of a parser of format 1, in format 2."""
    if part == "calibration":
        weights = dict(zip(_SIGNS, data["graph"], strict=True))
        weights |= {sign: weights.get(sign, 0.0) - cost for sign, cost in _COSTS.items()}
        return data | {"graph": weights, "margin": 1.0, "with_values": True}
    if part != "inventory" or not data:
        return data
    data = data | {name: _by_hash(data[name]) for name in ("affinities", "carriers")}
    if "grammar" in data:
        slots = {
            name: slot | {table: _by_hash(slot[table]) for table in ("seen", "exceptions")}
            for name, slot in data["slots"]["by_name"].items()
        }
        return data | {
            "slots": data["slots"] | {"by_name": slots},
            "tidier": {"kept": data["untidied"], "units": []},
        }
    return data | {
        "conjunctions": list(map(hashed, data["conjunctions"])),
        "names": Lemmas.of(data["names"], variables=False).to_dict(),
        "lemmas": Lemmas.of(data["lemmas"], variables=True).to_dict(),
        "tidier": {"kept": [] if data["tidy"] else None, "units": []},
    }


def _by_hash(table: dict[str, Any]) -> dict[str, Any]:
    return {hashed(word): value for word, value in table.items()}
