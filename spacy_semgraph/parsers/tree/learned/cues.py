"""Which words call for the values that sentences do not spell."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ....program import Kind, Term
from ....text import Sentence, hashed, word_lists
from ...settings import LEARNING
from ..settings import VALUES
from .gold import GoldNode

Use = tuple[Sentence, GoldNode, Term]
"""A value of a slot, in its row."""


class Cues:
    """The words that go with each value of one slot."""

    def __init__(self, uses: Sequence[Use]) -> None:
        self._rows: dict[Term, dict[str, set[str]]] = defaultdict(dict)
        self._unspelled: dict[Term, list[set[str]]] = defaultdict(list)
        for sentence, node, value in uses:
            words = set(sentence.keys).difference(word_lists(sentence.lang).stop_words)
            self._rows[value][sentence.text] = words
            if not node.spans:
                self._unspelled[value].append(words)
        rows = {text: words for own in self._rows.values() for text, words in own.items()}
        self._everywhere = Counter(word for words in rows.values() for word in words)
        self._stems = Counter(stem for words in rows.values() for stem in _stems(words))
        self.unsaid = set(filter(self._is_unsaid, self._unspelled))
        self._copies = 2 * sum(map(len, self._unspelled.values())) < len(uses)

    def _is_unsaid(self, value: Term) -> bool:
        """Whether sentences leave it to be understood, as "order a taco" does how many."""
        counts = Counter(stem for words in self._rows[value].values() for stem in _stems(words))
        cues = {stem for stem, n in counts.items() if n >= VALUES.sure_cue * self._stems[stem]}
        rows = self._unspelled[value]
        silent = sum(cues.isdisjoint(_stems(words)) for words in rows)
        return silent >= max(LEARNING.evidence, len(rows) / 4)

    def needed_for(self, value: Term) -> list[str] | None:
        """The hashes of the words of which a sentence must have one, if it must.

        In a slot whose values are mostly copied, a code is an exception that some word made.
        One that is made of its rows' own words, as "Meeting with Marcus" is, needs the rarest.
        """
        if value not in self._unspelled:
            return None
        shared = set(value.name.casefold().split()).intersection(*self._rows[value].values())
        if shared and value.kind is Kind.STRING:
            return [hashed(min(sorted(shared), key=self._everywhere.__getitem__))]
        if not self._copies or value in self.unsaid:
            return None
        counts = Counter(word for words in self._rows[value].values() for word in words)
        return sorted(hashed(w) for w, n in counts.items() if n >= VALUES.cue * self._everywhere[w])


def _stems(words: set[str]) -> set[str]:
    """An ending, as that of a plural, does not make a word a cue."""
    return {word[:4] for word in words}
