"""The second scorer's products. NumPy's would wake threads that then spin against PyTorch's."""

import numpy as np

from ...compiled import vector_kernel


@vector_kernel
def dots(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The product of each row with each row of the weights. Eight are summed at a time."""
    found, last = np.empty((len(rows), len(weights)), np.float32), len(weights) - 1
    for j in range(0, len(weights), 4):
        j1, j2, j3 = min(j + 1, last), min(j + 2, last), min(j + 3, last)
        w0, w1, w2, w3 = weights[j], weights[j1], weights[j2], weights[j3]
        for i in range(0, len(rows), 2):
            i1 = min(i + 1, len(rows) - 1)
            u, v = rows[i], rows[i1]
            u0 = u1 = u2 = u3 = v0 = v1 = v2 = v3 = np.float32(0)
            for k in range(len(u)):
                u0, u1, u2 = u0 + u[k] * w0[k], u1 + u[k] * w1[k], u2 + u[k] * w2[k]
                v0, v1, v2 = v0 + v[k] * w0[k], v1 + v[k] * w1[k], v2 + v[k] * w2[k]
                u3, v3 = u3 + u[k] * w3[k], v3 + v[k] * w3[k]
            found[i, j], found[i, j1], found[i, j2], found[i, j3] = u0, u1, u2, u3
            found[i1, j], found[i1, j1], found[i1, j2], found[i1, j3] = v0, v1, v2, v3
    return found


@vector_kernel
def attend(
    hidden: np.ndarray, spans: np.ndarray, keys: np.ndarray, words: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """For each row of ``hidden``, the mean of its sentence's words by its attention to them.

    spans: Where each one's sentence starts and ends among the keys and the words.
    shares: The bias of each word, which becomes its attention. Shape (rows, most words).
    """
    context = np.zeros(hidden.shape, np.float32)
    for i in range(len(hidden)):
        start, n, own = spans[i, 0], spans[i, 1] - spans[i, 0], shares[i]
        top, total = np.float32(-np.inf), np.float32(0)
        for word in range(n):
            dot = own[word]
            for k in range(hidden.shape[1]):
                dot += hidden[i, k] * keys[start + word, k]
            own[word], top = dot, max(top, dot)
        for word in range(len(own)):
            own[word] = np.exp(own[word] - top) if word < n else 0
            total += own[word]
        for word in range(n):
            own[word] = share = own[word] / total
            for k in range(hidden.shape[1]):
                context[i, k] += share * words[start + word, k]
    return context
