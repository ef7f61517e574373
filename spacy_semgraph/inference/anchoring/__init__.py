"""From scores and a gold program to the positions of its nodes."""

from .anchorer import Anchorer, AnchoringProblem, anchor_frank_wolfe, assign
from .graphs import GraphAnchorer, GraphAnchoringProblem, anchor_factor_graph, anchor_junction_tree

__all__ = [
    "Anchorer",
    "AnchoringProblem",
    "GraphAnchorer",
    "GraphAnchoringProblem",
    "anchor_factor_graph",
    "anchor_frank_wolfe",
    "anchor_junction_tree",
    "assign",
]
