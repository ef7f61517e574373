"""What an evaluation shows: precision against coverage, confusions, and the HTML report."""

from .curve import Point, at_precision, auroc
from .outcome import Outcome
from .page import is_report, render_report
from .thresholds import choose_threshold, rows_needed
