"""From scores and a gold tree to the positions of its nodes."""

from .anchorer import Anchorer, AnchoringProblem, anchor_frank_wolfe, assign

__all__ = ["Anchorer", "AnchoringProblem", "anchor_frank_wolfe", "assign"]
