"""Fit a training run to the rows at hand."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from ..parsers.graph.lemmas import stem_of
from ..pipeline.pairs import Pair
from ..report import rows_needed
from ..text import is_spelled_in, sentence_key

MAX_DEV_ROWS = 500
_MAX_MORE_ROWS, _FEW_REAL_ROWS = 2000, 50
_ROWS_PER_ANSWER = 8  # of those that would show a precision if every answer were right
LARGE_FILE, LARGE_BATCH = 20_000, 32
_CHECKPOINTS = 4
_FURTHER_ROWS = 4000  # the fewest rows seen when a model is trained further
_NEW_SHARE = 0.3  # and the least share of them that are new


def plan_steps(n_rows: int, batch_size: int) -> int:
    """The rows seen grow with the root of the file's size: 25 passes for 500, 2.5 for 50,000."""
    rows_seen = max(550 * math.sqrt(n_rows), 2 * n_rows)
    return _CHECKPOINTS * math.ceil(rows_seen / min(batch_size, max(n_rows, 8)) / _CHECKPOINTS)


def plan_frequency(n_steps: int) -> int:
    return max(1, n_steps // _CHECKPOINTS)


def hold_out(
    rows: Sequence[Pair], seed: int, *, precision: float | None = None
) -> tuple[list[Pair], list[Pair]]:
    """Split a tenth off as dev rows, but none that training needs for a concept or a code.

    Rows with the same sentence, and turns of one chat, stay on the same side. Real rows are
    taken if there are any, and of a router's log the latest, which are most like those to come.

    precision: One that they are to show. That takes a fifth, or up to a third of few rows.
    """
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        groups[(row.file, row.line) if row.kind else sentence_key(row.text)].append(index)
    needs = {key: set().union(*(_needs(rows[i]) for i in own)) for key, own in groups.items()}
    supply = Counter(need for own in needs.values() for need in own)
    order = random.Random(seed).sample(list(groups), len(groups))
    if sum(not row.provenance.generated for row in rows) >= _FEW_REAL_ROWS:
        order = [key for key in order if not rows[groups[key][0]].provenance.generated]
    if is_traffic(rows):
        order.sort(key=lambda key: -groups[key][0])
    count = sum(len(groups[key]) for key in order)
    most = min(count // 10, MAX_DEV_ROWS)
    if precision is not None:
        wanted = max(count // 5, _ROWS_PER_ANSWER * rows_needed(precision))
        most = min(wanted, count // 3, _MAX_MORE_ROWS)
    held: set[int] = set()
    for key in order:
        fits = len(held) + len(groups[key]) <= most
        if fits and all(supply[need] > 3 for need in needs[key]):
            supply.subtract(needs[key])
            held.update(groups[key])
    return [row for i, row in enumerate(rows) if i not in held], [rows[i] for i in sorted(held)]


def is_traffic(rows: Sequence[Pair]) -> bool:
    """Whether a router logged them."""
    return any(row.provenance.chance is not None for row in rows)


def pool(old: Sequence[Pair], new: Sequence[Pair]) -> list[Pair]:
    """The real dev rows of earlier logs with those of a new one.

    Each log is a fair sample by its own weights, and counts for as many rows as it is worth.
    """
    pooled = []
    for rows in ([row for row in old if not row.provenance.generated][-_MAX_MORE_ROWS:], new):
        weights = [row.provenance.weight for row in rows]
        scale = sum(own**2 for own in weights) / (sum(weights) or 1)
        for row in rows:
            chance = scale / row.provenance.weight
            pooled.append(row._replace(provenance=row.provenance._replace(chance=chance)))
    return pooled


def _needs(row: Pair) -> set[tuple[Any, ...]]:
    if (net := row.graph.net) is not None:
        said = sentence_key(row.text)  # a concept that the text spells is read from it
        unsaid = (n for n in net.nodes if sentence_key(stem_of(n.concept)) not in said)
        return {(node.concept,) for node in unsaid} | {(edge.label,) for edge in net.edges}
    terms = list(row.graph.term.walk()) if row.graph.term else []
    coded = not row.background  # or its values may be resolved, or be those of the call before
    needed = (t for t in terms if not t.is_leaf or (coded and not is_spelled_in(t, row.text)))
    names = {(t.kind, t.name) for t in needed}
    return names | {(t.name, arg.keyword) for t in terms for arg in t.args if arg.keyword}


def plan_further(
    old: Sequence[Pair], new: Sequence[Pair], batch_size: int
) -> tuple[list[Pair], int]:
    """One pass of old rows with enough copies of the new, and the number of steps to take."""
    copies = math.ceil(_NEW_SHARE / (1 - _NEW_SHARE) * len(old) / max(1, len(new)))
    n_steps = max(
        _FURTHER_ROWS // batch_size, plan_steps(len(new), batch_size) if len(new) > 100 else 0
    )
    return [*old, *list(new) * max(1, copies)], n_steps


def merge(old: Sequence[Pair], given: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """The old rows that still hold, and the given rows that are new or correct an old one."""
    known, still = {(row.said, row.graph) for row in old}, {(row.said, row.graph) for row in given}
    new = [row for row in given if (row.said, row.graph) not in known]
    changed = {row.said for row in new}
    return [r for r in old if r.said not in changed or (r.said, r.graph) in still], new
