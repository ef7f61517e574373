"""Add what word lists know to the network's scores (the lexicon bias of thesis §5.4.1)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ....text import Match, Sentence, Span
from ..learned.gold import GoldNode
from ..learned.idioms import public_slot
from ..learned.inventory import Inventory
from ..learned.slots import phrase_keys
from ..scores import Scores


def with_lexical_bias(
    scores: Scores,
    sentence: Sentence,
    inventory: Inventory,
    matches: Sequence[Match],
    *,
    gold: Sequence[GoldNode] = (),
    names: Sequence[Match] = (),
) -> Scores:
    """Mask the scores, and favour the lexicon's words, catalog phrases and values seen before.

    matches: The catalog phrases in the sentence.
    names: Those from the call's own catalogs. They get the best score of any kind of value,
        so that the catalog decides their kind.
    gold: In training, the row's own nodes. Their values do not count as seen, or the
        network would learn that every value is.
    """
    scores = scores.masked()
    rules = inventory.rules
    concepts = scores.concepts.reshape(len(sentence), inventory.n_positions, -1)
    for word, key in enumerate(sentence.keys):
        if key in inventory.lexicon:
            concepts[word, :, inventory.lexicon[key]] += inventory.biases.lexicon

    own = Counter((node.tag.slot, key) for node in gold for key in phrase_keys(sentence, node))
    biases: dict[tuple[int, Span], float] = {}
    phrases = {code: key for key, code in sentence.phrases().items()}
    for index, (name, slot) in enumerate(inventory.slots.by_name.items()):
        for code in slot.seen.keys() & phrases.keys():
            if slot.seen[code] > own[name, phrases[code]]:
                spans = sentence.trimmed_spans(phrases[code])
                biases.update(((index, span), inventory.biases.seen) for span in spans)
    biases.update(
        ((rules.slots[match.slot], match.span), inventory.biases.catalog) for match in matches
    )
    for (first, last), name in dict.fromkeys((own.span, public_slot(own.slot)) for own in names):
        words = concepts[first : last + 1]
        tags = np.isin(rules.tag_slots, [rules.slots[slot] for slot in rules.public_slots[name]])
        as_any = words[..., rules.tag_slots >= 0].max(axis=-1, keepdims=True)
        words[..., tags] += as_any - words[..., tags].max(axis=-1, keepdims=True)
    if biases:
        starting, inside = np.zeros((2, *scores.inside.shape))
        for (index, (first, last)), bias in biases.items():
            scores.spans[first, index, last] += bias
            starting[first, index] = max(starting[first, index], bias)
            inside[first : last + 1, index] = np.maximum(inside[first : last + 1, index], bias)
        scores.inside[:] += inside
        concepts[:, 0] += np.where(rules.tag_slots >= 0, starting[:, rules.tag_slots], 0)
    return scores
