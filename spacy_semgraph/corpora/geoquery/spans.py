"""The words that concepts stand on in Herzig and Berant's span trees. Training never sees them."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from ...datafiles import read_text
from ...program import Anchor


class Anchored(NamedTuple):
    """A row, with the words of each of its concepts. A tree may leave some concepts out."""

    text: str
    program: str
    anchors: list[tuple[str, Anchor]]


def read_anchors(path: Path) -> list[Anchored]:
    """Read one of ``funql/*_spans.json``. The anchors count characters only.

    A few trees run past the last word, as they count word pieces. Those rows get no anchors.
    """
    rows = []
    for record in map(json.loads, read_text(path).splitlines()):
        words = list(re.finditer(r"\S+", record["question"]))
        fits = all(node["span"][1] < len(words) for node in record["gold_spans"])
        anchors = [
            (node["type"].partition("#")[0], Anchor(words[first].start(), words[last].end()))
            for node in record["gold_spans"]
            for first, last in [node["span"]]
            if fits and node["type"] != "span"
        ]
        rows.append(Anchored(record["question"], record["program"], anchors))
    return rows
