"""Find the words of a sentence that seem to matter, and that its program leaves out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from ..program import UnusedSpan
from ..text import Sentence, Span, hashed, holds_numeral, read_number, word_lists
from .settings import LEARNING

KnownWords = dict[str, list[str]]
"""The hashes of the words that training rows have outside values, with the concepts they imply."""

_CLAUSE_ENDS = frozenset(",.!?;:-–—")


def count_known_words(rows: Sequence[tuple[set[str], set[str]]]) -> KnownWords:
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
        hashed(key): sorted(
            concept
            for concept, count in together[key].items()
            if count >= max(LEARNING.evidence, LEARNING.implies * n)
            and (overall[concept] / len(rows)) ** n < 0.01
        )
        for key, n in sorted(uses.items())
    }


def read_signs(
    sentence: Sentence,
    concepts: set[str],
    known_words: KnownWords,
    *,
    used: Collection[int] = (),
    valued: Collection[int] = (),
    copied: Collection[int] = (),
    anchors: Collection[int] = (),
) -> tuple[dict[str, float], tuple[UnusedSpan, ...]]:
    """What the words say against a program, and the spans that it leaves out.

    used: The words that its nodes account for.
    valued, copied: Those of its values, and of the values that are read and not chosen.
    anchors: Those that nodes stand on, however doubtfully.
    """
    unused = find_unused(sentence, used, concepts, known_words)
    spans = tuple(unused_span(sentence, span) for span in join_unused(sentence, unused, used))
    lists, keys = word_lists(sentence.lang), sentence.keys
    start = end_of_lead_in(sentence, used)
    unused = [i for i in unused if i >= start]
    free = [i for i in range(len(sentence)) if i not in copied]
    numbers = sum(_is_numeric(sentence, i) for i in free if sentence.hashes[i] not in known_words)
    free = [i for i in free if i >= start]
    unknown = [i for i in free if sentence.hashes[i] not in known_words]
    words = [i for i in free if keys[i].isalnum()]
    content = [i for i in words if keys[i] not in lists.stop_words]
    unseen = [i for i in content if i in unknown and i not in valued]
    telling = any(known_words.get(sentence.hashes[i]) for i in words)
    signs = {
        "unused": len(unused),
        "unseen": len(unseen),
        "guessed": sum(i in anchors for i in unseen),
        "unseen_stop_words": sum(i in unknown and i not in content for i in words),
        "unseen_numbers": numbers,
        "unseen_names": sum(i > start and sentence.words[i].istitle() for i in unknown),
        "lost_negations": sum(keys[i] in lists.negations for i in {*unknown, *unused}),
        "no_support": not (sentence.background.follows or telling or {*content} - {*unknown}),
    }
    return {name: float(value) for name, value in signs.items()}, spans


def unused_span(sentence: Sentence, span: Span) -> UnusedSpan:
    start_char, end_char, start, end = sentence.anchor(span)
    return UnusedSpan(sentence.surface(span), start or 0, end or 0, start_char, end_char)


def end_of_lead_in(sentence: Sentence, used: Collection[int]) -> int:
    """The first word of the clause that the program begins in. What comes before may be chat."""
    marks = (
        i + 1
        for i in range(min(used, default=0))
        if sentence.words[i] in _CLAUSE_ENDS and sentence.spaces[i]
    )
    return max(marks, default=0)


def _is_numeric(sentence: Sentence, at: int) -> bool:
    """Whether a word may be part of a number. The words for 1 are as often articles."""
    word, lang = sentence.words[at], sentence.lang
    if word in ("-", "–") and 0 < at < len(sentence) - 1 and sentence.spaces[at - 1]:
        return sentence.words[at + 1][0].isdigit() and not sentence.words[at - 1][-1].isdigit()
    if holds_numeral(word, lang):
        return not (word.isalpha() and read_number(word, lang) == "1")
    return word.lower() in word_lists(lang).fractions


def find_unused(
    sentence: Sentence,
    used: Collection[int],
    concepts: set[str],
    known_words: KnownWords,
) -> list[int]:
    """The content words that no node stands on, and that no training row shows to be idle.

    A word is idle if training rows have it, and the program has a concept that it implies,
    if it implies any.
    """
    unused, lists = [], word_lists(sentence.lang)
    for word, key in enumerate(sentence.keys):
        content = any(map(str.isalnum, key)) and (
            key not in lists.stop_words or key in lists.pivots or key in lists.negations
        )
        implied = known_words.get(sentence.hashes[word])
        idle = implied is not None and (not implied or not concepts.isdisjoint(implied))
        if content and not idle and word not in used:
            unused.append(word)
    return unused


def join_unused(sentence: Sentence, unused: list[int], used: Collection[int]) -> list[Span]:
    """Join unused words that only free stop words lie between."""
    spans: list[Span] = []
    stop_words = word_lists(sentence.lang).stop_words
    for word in unused:
        between = range(spans[-1][1] + 1, word) if spans else ()
        if spans and all(w not in used and sentence.keys[w] in stop_words for w in between):
            spans[-1] = (spans[-1][0], word)
        else:
            spans.append((word, word))
    return spans
