"""Programs that are general graphs: no grammar, but supertags (thesis chapter 6)."""

from .decoders import decode_independent, decode_supertags
from .inventory import GraphInventory
from .oracle import decode_graph_oracle
from .parsing import GraphParser
from .problem import GraphDecoder
from .recombination import GraphRecombiner
from .scores import GraphScores, GraphSizes
from .sketch import Sketch
from .targets import GraphRow, GraphTarget, find_graph_target, make_row

__all__ = [
    "GraphDecoder",
    "GraphInventory",
    "GraphParser",
    "GraphRecombiner",
    "GraphRow",
    "GraphScores",
    "GraphSizes",
    "GraphTarget",
    "Sketch",
    "decode_graph_oracle",
    "decode_independent",
    "decode_supertags",
    "find_graph_target",
    "make_row",
]
