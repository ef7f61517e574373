"""Which words go with which concepts: the anchorer's guide before the network knows."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from ..text import hashed
from .settings import AFFINITY

Table = dict[str, dict[str, float]]
"""For the hash of a word, a bonus for each concept that it tends to stand for."""


LIKELY = math.log(0.5 / AFFINITY.floor)
"""The bonus of a word that stands for a concept half of the time."""


def estimate_affinities(
    corpus: Counter[tuple[tuple[str, ...], tuple[str, ...]]],
    names: Mapping[str, list[str]] | None = None,
) -> Table:
    """corpus: How often each row of words and concepts occurs. names: Each concept's words."""
    frequency: Counter[str] = Counter()
    for (words, _), times in corpus.items():
        frequency.update(dict.fromkeys(words, times))
    pairs = {(w, c) for words, concepts in corpus for w in words for c in concepts}
    related = {
        (word, concept) for word, concept in pairs if names and _is_named(word, names[concept])
    }
    chance = dict.fromkeys(pairs, 1.0)
    for _ in range(AFFINITY.rounds):
        for pair in related:
            chance[pair] *= AFFINITY.name_weight
        counts: dict[tuple[str, str], float] = defaultdict(float)
        for (words, concepts), times in corpus.items():
            for concept in concepts:
                total = sum(chance[word, concept] for word in words) + 1e-12
                for word in words:
                    counts[word, concept] += times * chance[word, concept] / total
        chance = {pair: counts[pair] / (frequency[pair[0]] + AFFINITY.smoothing) for pair in pairs}
    table: Table = defaultdict(dict)
    for (word, concept), p in sorted(chance.items()):
        bonus = math.log(max(p, AFFINITY.floor) / AFFINITY.floor) + AFFINITY.name_bonus * (
            (word, concept) in related
        )
        if bonus > 0:
            table[hashed(word)][concept] = round(bonus, 2)
    return dict(table)


def name_parts(name: str) -> list[str]:
    """The words in a name such as "IN:GET_WEATHER" or "setTimer"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.rpartition(":")[2])
    return [part for part in re.findall(r"[^\W\d_]+", spaced.lower()) if len(part) > 2]


def _is_named(word: str, names: list[str]) -> bool:
    return any(word == name or (len(name) > 3 and word[:4] == name[:4]) for name in names)
