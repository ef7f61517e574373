"""The user's own rows."""

import warnings
from pathlib import Path

from ..errors import DataError
from ..pipeline.pairs import Pair, read_pairs


def read_samples(path: Path) -> list[Pair]:
    """They only serve as examples, so a few bad rows do not stop the run."""
    pairs = read_pairs(path)
    if pairs.problems and not pairs.rows:
        raise DataError(pairs.problems)
    if row := next((row for row in pairs.rows if row.graph.net is not None), None):
        notation = row.graph.style.notation
        raise DataError([row.problem(f"A grammar gives trees, and no programs in {notation}.")])
    if problems := pairs.problems:
        warnings.warn(f"Passed over bad rows ({len(problems):,}): {problems[0]}", stacklevel=1)
    return pairs.rows
