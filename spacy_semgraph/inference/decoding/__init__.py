"""From scores to the best well-formed tree."""

from .decoders import WORK, decode_argmax, decode_cascade, decode_frank_wolfe, decode_scip
from .k_best import Meanings, best_distinct
from .problem import ROOT, Candidates, Choice, Decoder, TreeProblem, Valency

__all__ = [
    "ROOT",
    "WORK",
    "Candidates",
    "Choice",
    "Decoder",
    "Meanings",
    "TreeProblem",
    "Valency",
    "best_distinct",
    "decode_argmax",
    "decode_cascade",
    "decode_frank_wolfe",
    "decode_scip",
]
