"""What the words of the rows say about the concepts that no word spells."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Any

from ...program import Net
from ...text import Sentence, Tidier
from ..affinity import Table, estimate_affinities, name_parts
from ..known_words import KnownWords, count_known_words
from ..settings import LEARNING
from .placements import Placement, Tag
from .settings import GRAPHS
from .sketch import MORE

_TAKEN = "<>"

_Rows = Sequence[tuple[Sentence, list[Placement]]]


def tag_name(tag: Tag) -> str:
    return f"{tag.sort} {tag.name}"


def anchor_words(sentence: Sentence, placements: Sequence[Placement], loose: bool) -> list[str]:
    """The keys that affinities go by. In loose graphs a stem's word may imply more concepts."""
    return _free_words(sentence, [p for p in placements if not (loose and p.tag.is_variable)])


def learn_affinities(rows: _Rows, loose: bool) -> Table:
    """In loose graphs they leave out the concepts that have their word, and the rare stems."""
    if not loose:
        corpus = Counter[Any]((tuple(_free_words(s, own)), tuple(_closed(own))) for s, own in rows)
        return estimate_affinities(corpus)
    uses, corpus = Counter(key for sentence, _ in rows for key in sentence.keys), Counter[Any]()
    for sentence, own in rows:
        both = zip(anchor_words(sentence, own, loose), _free_words(sentence, own), strict=True)
        words = (word if uses[word] > LEARNING.evidence else free for word, free in both)
        unplaced = _closed([placement for placement in own if not placement.words])
        corpus[tuple(word for word in words if word != _TAKEN), tuple(unplaced)] += 1
    names = {tag_name(tag): name_parts(tag.name) for _, own in rows for tag, _ in own}
    return estimate_affinities(corpus, names)


def learn_known_words(rows: _Rows) -> KnownWords:
    return count_known_words([(set(_free_words(s, own)), set(_closed(own))) for s, own in rows])


def find_telling_words(rows: Sequence[tuple[Sentence, Net]]) -> frozenset[str]:
    """The words that tidying would set aside though a role goes with them, as with "please"."""
    uses, overall, together = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for sentence, net in rows:
        words = set(filter(str.isalpha, sentence.keys)) - set(Tidier()(sentence).keys)
        roles = {edge.label for edge in net.edges}
        uses.update(words)
        overall.update(roles)
        together.update(product(words, roles))
    return frozenset(
        word
        for (word, role), count in together.items()
        for without in [(overall[role] - count + 1) / (len(rows) - uses[word] + 1)]
        if count >= LEARNING.evidence and count / uses[word] - without > GRAPHS.telling
    )


def _free_words(sentence: Sentence, placements: Sequence[Placement]) -> list[str]:
    """The words' keys, with one mark for all that give open concepts."""
    taken = {w for tag, words in placements if tag.is_open or tag.sort == MORE for w in words}
    return [_TAKEN if word in taken else key for word, key in enumerate(sentence.keys)]


def _closed(placements: Sequence[Placement]) -> list[str]:
    return [tag_name(tag) for tag, _ in placements if not tag.is_open]
