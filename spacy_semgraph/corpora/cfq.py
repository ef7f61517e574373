"""CFQ (Keysers et al. 2020): questions and SPARQL queries, in the MCD splits.

Its dev sets are distributed like its test sets, so training does not get them.
"""

import json
import re
import string
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ..datafiles import Row, Table, read_text
from ..errors import DataError, Problem
from ..pipeline.pairs import parse_table
from .corpus import Corpus, check_split, locate, sample_hard

_ARCHIVE = "cfq1.1.tar.gz"
_FIELD = re.compile(rb'"(question|sparql)PatternModEntities"\s*:\s*("(?:[^"\\]|\\.)*")')
_MARK = re.compile(f"[{re.escape(string.punctuation)}]")
_CHUNK = 2**24
_LONGEST_FIELD = 2**14
_HARD_SHARE = 0.15

_Fields = list[tuple[str, str]]


def load(data: Path, split: str) -> Corpus:
    """``hard`` is cut from the training rows of ``mcd1``."""
    check_split(split, ["mcd1", "mcd2", "mcd3", "hard"])
    train, test = _read(data / "cfq", "mcd1" if split == "hard" else split)
    if split == "hard":
        train, test = _cut_longest(train.rows)
    return Corpus(train=parse_table(train, "sparql"), dev=None, test=parse_table(test, "sparql"))


def _cut_longest(rows: list[Row]) -> tuple[Table, Table]:
    """Cut between two lengths, as near to the wanted share as that allows."""
    lengths = [len(row.text.split()) for row in rows]
    wanted = _HARD_SHARE * len(rows)
    limit = min(sorted(set(lengths)), key=lambda n: abs(sum(m >= n for m in lengths) - wanted))
    short = [row for row, length in zip(rows, lengths, strict=True) if length < limit]
    long = [row for row, length in zip(rows, lengths, strict=True) if length >= limit]
    return Table(short), Table(sample_hard(long))


def _read(folder: Path, split: str) -> tuple[Table, Table]:
    whole, partial = folder / split, folder / f"{split}_partial"
    if not whole.is_dir():
        if (folder / "dataset.json").is_file() or (folder / _ARCHIVE).is_file():
            return _read_release(folder, split)
        if partial.is_dir():
            train, test = _read_lines(partial, "train"), _read_lines(partial, "test")
            test.notes.append(
                f"{partial.name} holds only part of {split}: "
                "scores on it are not comparable with published ones."
            )
            return train, test
        locate(folder, _ARCHIVE)
    return _read_lines(whole, "train"), _read_lines(whole, "test")


def _read_lines(folder: Path, part: str) -> Table:
    paths = [locate(folder, f"{part}/{part}_{side}.txt") for side in ("encode", "decode")]
    texts, queries = (read_text(path).splitlines() for path in paths)
    if len(texts) != len(queries):
        cause = f"Expected {len(texts)} queries, but found {len(queries)}."
        raise DataError([Problem(str(paths[1]), None, cause)])
    lines = enumerate(zip(texts, queries, strict=True), 1)
    return Table([Row(text, query, str(paths[0]), line) for line, (text, query) in lines])


def _read_release(folder: Path, split: str) -> tuple[Table, Table]:
    """Read the authors' release, packed or not. A row's line is its index there, from 1."""
    fields: _Fields = []
    indices: dict[str, list[int]] = {}
    try:
        for name, file in _release_files(folder, split):
            if name == "dataset.json":
                fields = _scan(file)
            elif name == f"{split}.json":
                indices = json.load(file)
        train, test = (
            Table([Row(*_tokenize(*fields[i]), str(folder / "dataset.json"), i + 1) for i in part])
            for part in (indices["trainIdxs"], indices["testIdxs"])
        )
    except (tarfile.TarError, EOFError, LookupError, ValueError) as error:
        cause = f"CFQ's release is damaged or incomplete ({error!r})."
        raise DataError([Problem(str(folder), None, cause)]) from None
    return train, test


def _release_files(folder: Path, split: str) -> Iterator[tuple[str, IO[bytes]]]:
    if (folder / "dataset.json").is_file():
        for path in (folder / "dataset.json", locate(folder, f"splits/{split}.json")):
            with path.open("rb") as file:
                yield path.name, file
        return
    with tarfile.open(folder / _ARCHIVE) as archive:
        for member in archive:
            if packed := member.isfile() and archive.extractfile(member):
                yield Path(member.name).name, packed


def _scan(file: IO[bytes]) -> _Fields:
    """Pick the questions and queries out of dataset.json, which is too large to load."""
    found: dict[bytes, list[str]] = {b"question": [], b"sparql": []}
    rest = b""
    while chunk := file.read(_CHUNK):
        rest, end = rest + chunk, 0
        for match in _FIELD.finditer(rest):
            found[match[1]].append(json.loads(match[2]))
            end = match.end()
        rest = rest[end:][-_LONGEST_FIELD:]
    return list(zip(*found.values(), strict=True))


def _tokenize(question: str, query: str) -> tuple[str, str]:
    """The authors' preprocessing."""
    tokens = (token.removeprefix("ns:") for token in query.replace("(*)", " ( * )").split())
    return (
        " ".join(_MARK.sub(r" \g<0> ", question).split()),
        " ".join(re.sub(r"^m\.", "m_", token) for token in tokens),
    )
