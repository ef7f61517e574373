"""The second scorer, one step at a time. ``model/sequence.py`` trains the same network.

A step is a few small products, for which PyTorch's overhead would be most of the time.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .steps import Step

FAST = 10.0  # plain numbers are scaled up, to learn as quickly as the layers do
SMOOTHING = 0.03  # of the tags in training, so that no single step can rule a program out
KEY_SCALE = 0.25  # keeps the attention soft


class State(NamedTuple):
    """A row for each unfinished program.

    owners: Its sentence. covered: The attention that each word has had.
    taken: 1 for each word that one of its values has.
    """

    owners: np.ndarray
    hidden: np.ndarray
    cell: np.ndarray
    output: np.ndarray
    covered: np.ndarray
    taken: np.ndarray


class SequenceNetwork:
    """An LSTM over the steps so far, with attention over the words of a batch of sentences."""

    def __init__(self, weights: Mapping[str, np.ndarray], vectors: Sequence[np.ndarray]) -> None:
        """weights: By PyTorch's names."""
        from . import kernels

        self._weights, self._dots, self._attend = weights, kernels.dots, kernels.attend
        self._lengths = np.array(list(map(len, vectors)))
        ends = self._lengths.cumsum()
        self._spans = np.column_stack([ends - self._lengths, ends])
        flat = np.concatenate(vectors, dtype=np.float32)
        flat -= flat.mean(axis=1, keepdims=True)
        flat /= np.sqrt(np.square(flat).mean(axis=1, keepdims=True) + 1e-5)
        self._words = np.tanh(self._linear("to_words", flat))
        self._keys = self._linear("to_keys", self._words) * KEY_SCALE
        self._value_keys: dict[int, np.ndarray] = {}
        index = np.arange(self._lengths.max())
        offsets = index - index[:, None]
        self._by_length = FAST * weights["lengths"].take(offsets, mode="clip")
        self._by_length[offsets < 0] = -np.inf

    def _linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        """Of one row, or of several."""
        found = self._dots(np.atleast_2d(inputs), self._weights[f"{name}.weight"])
        if (bias := self._weights.get(f"{name}.bias")) is not None:
            found += bias
        return found if inputs.ndim > 1 else found[0]

    def start(self) -> State:
        mean = np.add.reduceat(self._words, self._spans[:, 0])
        mean /= self._lengths[:, None]
        hidden = np.tanh(self._linear("start", mean))
        none = np.zeros((len(hidden), self._lengths.max()), dtype=np.float32)
        return State(np.arange(len(hidden)), hidden, hidden, hidden, none, none)

    def step(
        self, state: State, rows: Sequence[int], last: Sequence[Step], opened: Sequence[Step]
    ) -> State:
        """Go on from these rows.

        last: The step that each has just taken. opened: The parent and the place of its next.
        """
        w, size = self._weights, state.hidden.shape[1]
        owners, hidden, cell, output, covered, taken = (array.take(rows, axis=0) for array in state)
        inputs = w["previous"].take([step.tag for step in last], axis=0)
        inputs += w["parents"].take([step.parent for step in opened], axis=0)
        inputs += w["places"].take([step.place for step in opened], axis=0)
        spans = self._spans.take(owners, axis=0)
        for i, (first, end, code, exclusive) in enumerate(step.value for step in last):
            if first >= 0:
                words = self._words[spans[i, 0] :]
                inputs[i] += self._linear("from_span", words[first] + words[end])
                taken[i, first : end + 1] += exclusive
            elif code >= 0:
                inputs[i] += w["chosen"][code]
        gates = self._linear("from_step", inputs)
        gates += self._linear("recurrent", np.concatenate([hidden, output], axis=1))
        shares = 0.5 + 0.5 * np.tanh(0.5 * gates[:, : 3 * size])
        cell = shares[:, :size] * cell + shares[:, size : 2 * size] * np.tanh(gates[:, 3 * size :])
        hidden = shares[:, 2 * size :] * np.tanh(cell)
        attention = FAST * (w["marks"][0] * covered + w["marks"][1] * taken)
        context = self._attend(hidden, spans, self._keys, self._words, attention)
        output = np.tanh(self._linear("mix", np.concatenate([hidden, context], axis=1))) + context
        return State(owners, hidden, cell, output, covered + attention, taken)

    def tags(self, output: np.ndarray) -> np.ndarray:
        """Log-probabilities, with that of ``END`` last."""
        return _log_softmax(self._linear("tags", output))

    def query(self, output: np.ndarray, tag: int | np.ndarray) -> np.ndarray:
        """What the label and the value of a tag are chosen by. It takes one row or several."""
        return np.asarray(np.tanh(self._linear("to_query", output) + self._weights["given"][tag]))

    def labels(self, query: np.ndarray) -> np.ndarray:
        return _log_softmax(self._linear("labels", query))

    def values(self, query: np.ndarray, owner: int, codes: slice) -> np.ndarray:
        """Log-probabilities: of each span, at ``first * words + last``, and then of these codes."""
        w, n = self._weights, self._lengths[owner]
        if owner not in self._value_keys:
            words = self._words[slice(*self._spans[owner])]
            following = np.concatenate([words[1:], 0 * words[:1]])
            keys = self._linear("to_edges", np.concatenate([words, following], axis=1))
            self._value_keys[owner] = keys.reshape(3 * n, -1)
        firsts, lasts, inside = self._dots(query[None], self._value_keys[owner]).reshape(n, 3).T
        covered = inside.cumsum()
        spans = (firsts + inside - covered)[:, None] + (lasts + covered)
        spans += self._by_length[:n, :n]
        chosen = self._dots(query[None], w["codes.weight"][codes])[0] + w["codes.bias"][codes]
        return _log_softmax(np.concatenate([spans.ravel(), chosen]))


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    logits = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(logits - np.log(np.exp(logits).sum(axis=-1, keepdims=True)))
