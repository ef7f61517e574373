"""What an evaluation shows: precision against coverage, confusions, and the HTML report."""

from .curve import at_precision, auroc
from .outcome import Outcome
from .page import render_report

__all__ = ["Outcome", "at_precision", "auroc", "render_report"]
