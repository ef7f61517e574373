"""SLOG (Li et al. 2023): COGS with 17 kinds of structural generalization.

Its authors keep the generalization set in an encrypted archive, with a published password, so
that it stays out of crawled text. Do not publish its rows, or predictions on them.
"""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ..errors import DataError, Problem
from .cogs import Labelled, cut_deepest, read_rows, split_rows, to_corpus
from .corpus import Corpus, check_split, locate

_MEMBER = "generalization_sets/gen_cogsLF.tsv"
_PASSWORD = b"SLOG"


def load(data: Path, split: str) -> Corpus:
    """``tenth`` is every tenth row of each case, to read errors on, and ``rest`` the others."""
    check_split(split, ["gen", "tenth", "rest", "hard"])
    folder = data / "slog"
    train, dev = read_rows(folder, "cogs_LF/train.tsv"), read_rows(folder, "cogs_LF/dev.tsv")
    if split == "hard":
        return cut_deepest(train, dev)
    test = _read_archive(locate(folder, "generalization_sets.zip"))
    if split != "gen":
        turns: dict[str, Iterator[int]] = defaultdict(count)
        test = [own for own in test if (next(turns[own[1]]) % 10 == 0) == (split == "tenth")]
    corpus = to_corpus(train, dev, test)
    # The message about an unreadable row quotes it.
    corpus.test.problems = [
        Problem(problem.file, problem.line, "The logical form cannot be read.")
        for problem in corpus.test.problems
    ]
    return corpus


def _read_archive(path: Path) -> Labelled:
    try:
        with zipfile.ZipFile(path) as archive:
            text = archive.read(_MEMBER, _PASSWORD).decode("utf-8")
    except (zipfile.BadZipFile, KeyError, RuntimeError) as error:
        raise DataError([Problem(str(path), None, f"Cannot read the archive: {error}")]) from None
    return split_rows(text, str(path / _MEMBER))
