"""Add what word lists know to the network's scores (the lexicon bias of thesis §5.4.1)."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ....text import Match, Sentence, Span
from ..factors import Factors
from ..learned.gold import GoldNode
from ..learned.idioms import public_slot
from ..learned.inventory import Inventory
from ..learned.slots import phrase_keys
from ..scores import Scores


class LexicalBias:
    """Favours the lexicon's words, catalog phrases and values seen before.

    concepts, inside: Those scores with the bias, in double precision.
    """

    def __init__(
        self,
        factors: Factors | Scores,
        sentence: Sentence,
        inventory: Inventory,
        matches: Sequence[Match],
        *,
        gold: Sequence[GoldNode] = (),
        names: Sequence[Match] = (),
    ) -> None:
        """matches: The catalog phrases in the sentence.

        names: Those from the call's own catalogs. They get the best score of any kind of value,
            so that the catalog decides their kind.
        gold: In training, the row's own nodes. Their values do not count as seen, or the
            network would learn that every value is.
        """
        self._factors, rules = factors, inventory.rules
        self._biases = _of_values(sentence, inventory, matches, gold)
        self.concepts = factors.concepts.astype(np.float64, order="C")
        self.inside = factors.inside.astype(np.float64, order="C")
        concepts = self.concepts.reshape(len(sentence), inventory.n_positions, -1)
        for word, key in enumerate(sentence.keys):
            if key in inventory.lexicon:
                concepts[word, :, inventory.lexicon[key]] += inventory.biases.lexicon
        for (first, last), name in dict.fromkeys((n.span, public_slot(n.slot)) for n in names):
            words = concepts[first : last + 1]
            tags = np.isin(rules.tag_slots, [rules.slots[s] for s in rules.public_slots[name]])
            as_any = words[..., rules.tag_slots >= 0].max(axis=-1, keepdims=True)
            words[..., tags] += as_any - words[..., tags].max(axis=-1, keepdims=True)
        if self._biases:
            starting, inside = np.zeros((2, *self.inside.shape))
            for (first, last), biases in self._biases.items():
                for own in starting[first], inside[first : last + 1]:
                    np.maximum(own, biases, out=own)
            self.inside += inside
            concepts[:, 0] += starting.take(rules.tag_slots, axis=1) * (rules.tag_slots >= 0)

    def scores(self, slots: np.ndarray, labels: np.ndarray | None = None) -> Scores:
        """With the spans of these slots, and the arcs of these labels or of all."""
        spans = self._factors.spans_of(slots)
        for (first, last), biases in self._biases.items():
            spans[first, :, last] += biases[slots]
        codes = self._factors.codes.astype(np.float64, order="C")
        return Scores(self.concepts, self._factors.arcs_of(labels), self.inside, spans, codes)


def _of_values(
    sentence: Sentence, inventory: Inventory, matches: Sequence[Match], gold: Sequence[GoldNode]
) -> dict[Span, np.ndarray]:
    """The bias of each slot, for the spans that have any."""
    slots, numbers = inventory.slots, inventory.rules.slots
    biases: dict[Span, np.ndarray] = defaultdict(lambda: np.zeros(len(numbers)))
    phrases = sentence.phrases()
    for key in (key for key, code in phrases.items() if code in slots.seen_in):
        for span in sentence.trimmed_spans(key):
            biases[span][slots.seen_in[phrases[key]]] = inventory.biases.seen
    own = Counter((str(node.tag.slot), key) for node in gold for key in phrase_keys(sentence, node))
    for (name, key), count in own.items():
        if key in phrases and slots.by_name[name].seen.get(phrases[key], 0) <= count:
            for span in sentence.trimmed_spans(key):
                biases[span][numbers[name]] = 0
    for match in matches:
        biases[match.span][numbers[match.slot]] = inventory.biases.catalog
    return biases
