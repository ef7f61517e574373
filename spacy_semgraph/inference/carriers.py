"""Find the words of a sentence that seem to matter, and that its program leaves out."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from ..graph import UnusedSpan
from ..values import Sentence, Span
from .gold import GoldNode, words_of
from .rules import Tag

Carriers = dict[str, list[str]]
"""The words that training rows have outside their values, each with the concepts it implies."""

_IMPLIES = 0.9
_EVIDENCE = 3
# Stop words, which can nonetheless turn a request round.
_PIVOTS = (
    *("not", "n't", "no", "never", "nor", "without", "except", "but", "only"),
    *("unless", "if", "when", "whenever", "until", "before", "after"),
)


def concept_name(tag: Tag) -> str:
    return tag.name or f"{tag.slot}="


def learn_carriers(rows: Sequence[tuple[Sentence, list[GoldNode]]]) -> Carriers:
    counted = []
    for sentence, nodes in rows:
        taken = {word for node in nodes for span in node.spans[:1] for word in words_of(span)}
        keys = {key for word, key in enumerate(sentence.keys) if word not in taken}
        counted.append((keys, {concept_name(node.tag) for node in nodes}))
    return count_carriers(counted)


def count_carriers(rows: Sequence[tuple[set[str], set[str]]]) -> Carriers:
    """rows: The keys of the words outside values, and the concepts."""
    uses: Counter[str] = Counter()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    overall: Counter[str] = Counter()
    for keys, concepts in rows:
        overall.update(concepts)
        for key in keys:
            uses[key] += 1
            together[key].update(concepts)
    return {
        key: sorted(
            concept
            for concept, count in together[key].items()
            if count >= max(_EVIDENCE, _IMPLIES * n) and (overall[concept] / len(rows)) ** n < 0.01
        )
        for key, n in sorted(uses.items())
    }


def find_unseen(sentence: Sentence, carriers: Carriers, stop_words: Collection[str]) -> set[int]:
    """The content words that no training row has outside a value."""
    return {
        word
        for word, key in enumerate(sentence.keys)
        if key not in carriers and key.isalnum() and key not in stop_words
    }


def unused_spans(
    sentence: Sentence,
    used: Collection[int],
    concepts: set[str],
    carriers: Carriers,
    stop_words: Collection[str],
) -> tuple[int, tuple[UnusedSpan, ...]]:
    """How many words a program leaves out, and where they are."""
    unused, spans = find_unused(sentence, used, concepts, carriers, stop_words), []
    for span in join_unused(sentence, unused, used, stop_words):
        start_char, end_char, start, end = sentence.anchor(span)
        spans.append(UnusedSpan(sentence.surface(span), start or 0, end or 0, start_char, end_char))
    return len(unused), tuple(spans)


def find_unused(
    sentence: Sentence,
    used: Collection[int],
    concepts: set[str],
    carriers: Carriers,
    stop_words: Collection[str],
) -> list[int]:
    """The content words that no node stands on, and that no training row shows to be idle.

    A word is idle if training rows have it, and the program has a concept that it implies,
    if it implies any.
    """
    unused = []
    for word, key in enumerate(sentence.keys):
        content = any(map(str.isalnum, key)) and (key not in stop_words or key in _PIVOTS)
        implied = carriers.get(key)
        idle = implied is not None and (not implied or not concepts.isdisjoint(implied))
        if content and not idle and word not in used:
            unused.append(word)
    return unused


def join_unused(
    sentence: Sentence, unused: list[int], used: Collection[int], stop_words: Collection[str]
) -> list[Span]:
    """Join unused words that only free stop words lie between."""
    spans: list[Span] = []
    for word in unused:
        between = range(spans[-1][1] + 1, word) if spans else ()
        if spans and all(w not in used and sentence.keys[w] in stop_words for w in between):
            spans[-1] = (spans[-1][0], word)
        else:
            spans.append((word, word))
    return spans
