"""What an evaluation shows: precision against coverage, confusions, and the HTML report."""

from .curve import Point, at_precision, auroc, precision_coverage
from .differences import Confusion, Difference, confusions
from .outcome import Outcome
from .page import render_report

__all__ = [
    "Confusion",
    "Difference",
    "Outcome",
    "Point",
    "at_precision",
    "auroc",
    "confusions",
    "precision_coverage",
    "render_report",
]
