"""Two small corpora of AMR graphs, MASSIVE-AMR and QALD-9-AMR, and their score, Smatch."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..datafiles import Row, Table, read_text
from ..pipeline.pairs import Pair, Pairs, parse_table, read_pairs
from ..report import Outcome
from ..semgraph import SemGraph
from ..training.diagnosis import nearest_rows
from .corpus import Corpus, from_pairs_alone, locate, name_of_split


def load(data: Path, split: str) -> Corpus:
    """MASSIVE's dev rows are left unused: training holds its own out."""
    if name_of_split(split, ["massive", "qald"]) == "massive":
        path = locate(data / "amr" / "massive-amr", "massive_amr.jsonl")
        train, test = (_read_partition(path, part) for part in ("train", "test"))
    else:
        folder = data / "amr" / "qald-9-amr"
        train, test = (read_pairs(locate(folder, f"qald-9-amr-{p}.txt")) for p in ("train", "test"))
    return from_pairs_alone(train, test, split)


def _read_partition(path: Path, partition: str) -> Pairs:
    records = enumerate(map(json.loads, read_text(path).splitlines()), 1)
    own = ((line, record) for line, record in records if record["partition"] == partition)
    rows = [Row(record["utt"], record["raw_amr"], str(path), line) for line, record in own]
    return parse_table(Table(rows), "penman")


def score(outcomes: Sequence[Outcome], train: Sequence[Pair]) -> dict[str, float]:
    """The parser's Smatch, and that of copying the graph of the nearest training row."""
    golds, ours = [row.gold for row in outcomes], [row.predicted for row in outcomes]
    nearest = nearest_rows(train, [outcome.text for outcome in outcomes])
    return {
        "smatch": score_smatch(zip(ours, golds, strict=True)),
        "smatch_of_nearest": score_smatch(zip((row.graph for row in nearest), golds, strict=True)),
    }


def score_smatch(pairs: Iterable[tuple[SemGraph, SemGraph | None]]) -> float:
    """The F-score over the triples of all (predicted, gold) pairs. No graph has no triples."""
    import smatch  # of the `amr` extra

    shared = total = 0
    for predicted, gold in pairs:
        texts = [graph.to_penman() for graph in (predicted, gold) if graph]
        if texts:
            smatch.match_triple_dict.clear()  # it caches by the numbers of nodes alone
            both, *sizes = smatch.get_amr_match(texts[0], texts[-1])
            shared += both * (len(texts) == 2)
            total += sum(sizes[: len(texts)])
    return 2 * shared / total if total else 0.0
