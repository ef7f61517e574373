"""Bring what an earlier release stored up to today's format. Nothing else knows an older one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..grammar import Grammar
from ..parsers.graph.lemmas import Lemmas
from ..parsers.graph.supertags import Side
from ..parsers.tree.learned.rules import Rules
from ..parsers.tree.rewriting.chain import Chain
from ..text import hashed


def upgrade(parts: Mapping[str, Any], version: int) -> dict[str, Any]:
    """The stored parts of a parser, or some of them, in today's format."""
    if version > 1:
        return dict(parts)
    # It read as its pipeline does, and did not record its sentences.
    new = {**parts, "reader": None, "sentences": np.zeros(0)}
    if "cfg" in parts:
        new["cfg"] = parts["cfg"] | {"settings": {}, "refuses": False, "reads_chat": False}
    if "calibration" in parts:
        bias, surprise, unused, distance = parts["calibration"]["graph"]
        weights = {"bias": bias, "surprise_with_splits": surprise, "distance": distance}
        weights |= {"unused": unused - 0.7, "unseen": -0.5, "guessed": -2.0, "far": -1.5}
        novelty = parts["calibration"]["novelty"]
        new["calibration"] = parts["calibration"] | {
            "graph": weights,
            "novelty": novelty and [(novelty[0] @ novelty[1])[:, None], novelty[1]],  # one centre
            "labels": None,
            "refusal_from": 0.0,
            "usual": {"distance": parts["calibration"]["usual_novelty"]},
            "margin": 1.0,
            "trust": 0.0,
            "presence": None,
            "with_values": True,
        }
    if old := parts.get("inventory"):
        words = {
            "affinities": _by_hash(old["affinities"]),
            "known_words": _by_hash(old["carriers"]),
        }
        new["inventory"] = old | words | (_tree if "grammar" in old else _graph)(old)
    return new


def _tree(old: Mapping[str, Any]) -> dict[str, Any]:
    slots = {
        name: slot | {table: _by_hash(slot[table]) for table in ("seen", "exceptions")}
        for name, slot in old["slots"]["by_name"].items()
    }
    return {
        "formalism": "tree",
        # Its weights are in the order in which ``Rules`` meets the classes in the grammar.
        "classes": Rules(Grammar.from_text(old["grammar"])).to_dict(),
        "learned_grammar": None,
        "chain": Chain().to_dict(),
        "idioms": [],
        "second_scorer": False,
        "outlines": [[], 0.0],
        "biases": {"lexicon": 2.0, "seen": 1.5, "catalog": 3.0},
        "slots": old["slots"] | {"by_name": slots, "quoted": {}},
        "tidier": {"kept": old["untidied"], "units": []},
    }


def _graph(old: Mapping[str, Any]) -> dict[str, Any]:
    sites, roots = (old[side] | {"loose": False} for side in ("sites", "roots"))
    return {
        "formalism": "graph",
        "labels": sorted({label for bag in Side.from_dict(sites).bags for label in bag}),
        "sites": sites,
        "roots": roots,
        "spellings": None,
        **{table: [] for table in ("name_sorts", "places", "catalog")},
        "conjunctions": list(map(hashed, old["conjunctions"])),
        "names": Lemmas.of(old["names"], variables=False).to_dict(),
        "lemmas": Lemmas.of(old["lemmas"], variables=True).to_dict(),
        "tidier": {"kept": [] if old["tidy"] else None, "units": []},
    }


def _by_hash(table: Mapping[str, Any]) -> dict[str, Any]:
    return {hashed(word): value for word, value in table.items()}
