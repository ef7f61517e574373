"""Run each kernel that a sentence may or may not reach, on the smallest input."""

import numpy as np

from ..anchoring.anchorer import Anchorer, AnchoringProblem
from .candidates.kernels import add_surprises
from .decoding import scip  # noqa: F401
from .decoding.frank_wolfe import compile_kernels
from .decoding.problem import one_node_problem
from .decoding.search import decode_search
from .factors import Factors
from .sequence.kernels import attend, dots


def warm_up(anchorer: Anchorer) -> None:
    problem, zero, scores = one_node_problem(), np.zeros(1, dtype=np.int64), np.zeros((1, 1))
    decode_search(problem, 100)
    compile_kernels()
    anchorer(AnchoringProblem(zero - 1, zero, scores, problem.arc_scores))
    add_surprises(scores, problem.arc_scores, np.array([[0], [0], [-1], [0]]), zero, np.zeros(1))
    ranks = {"roots": 1, "near": 4}
    terms = (np.zeros([1] * ranks.get(name, 2), dtype=np.float32) for name in Factors._fields)
    Factors(*terms).best_arcs()
    one = np.ones((1, 1), dtype=np.float32)
    attend(one, np.array([[0, 1]]), one, one, dots(one, one))
