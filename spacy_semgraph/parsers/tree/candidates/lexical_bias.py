"""Add what word lists know to the network's scores (the lexicon bias of thesis §5.4.1)."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from operator import itemgetter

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
            for (index, (first, last)), bias in sorted(self._biases.items(), key=itemgetter(1)):
                starting[first, index] = inside[first : last + 1, index] = bias
            self.inside += inside
            concepts[:, 0] += np.where(rules.tag_slots >= 0, starting[:, rules.tag_slots], 0)

    def scores(self, slots: np.ndarray, labels: np.ndarray | None = None) -> Scores:
        """With the spans of these slots, and the arcs of these labels or of all."""
        spans, rows = self._factors.spans_of(slots), {s: i for i, s in enumerate(slots.tolist())}
        for (index, (first, last)), bias in self._biases.items():
            if index in rows:
                spans[first, rows[index], last] += bias
        codes = self._factors.codes.astype(np.float64, order="C")
        return Scores(self.concepts, self._factors.arcs_of(labels), self.inside, spans, codes)


def _of_values(
    sentence: Sentence, inventory: Inventory, matches: Sequence[Match], gold: Sequence[GoldNode]
) -> dict[tuple[int, Span], float]:
    """The bias for each slot and span that has one."""
    own = Counter((node.tag.slot, key) for node in gold for key in phrase_keys(sentence, node))
    biases: dict[tuple[int, Span], float] = {}
    for key, code in sentence.phrases().items():
        seen = inventory.slots.seen_in.get(code, ())
        if slots := [index for index, name, count in seen if count > own[name, key]]:
            cells = product(slots, sentence.trimmed_spans(key))
            biases.update(dict.fromkeys(cells, inventory.biases.seen))
    for match in matches:
        biases[inventory.rules.slots[match.slot], match.span] = inventory.biases.catalog
    return biases
