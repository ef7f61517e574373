"""The integer program of thesis §5.3.2, with a variable for each pair of (word, concept)."""

import time
from collections import defaultdict
from dataclasses import replace

import numpy as np
from pyscipopt import quicksum

from spacy_semgraph.parsers.solver import new_model, optimize
from spacy_semgraph.parsers.tree.decoding.problem import ROOT, TreeProblem
from spacy_semgraph.parsers.tree.decoding.scip import find_cycles


def as_in_the_thesis(problem: TreeProblem, k: int) -> TreeProblem:
    """Keep one position to a word, and on it the best reading of each concept."""
    old, best = problem.candidates, {}
    for c in np.argsort(old.scores):
        if old.positions[c] % k == 0:
            best[old.positions[c], old.variants[c]] = c
    new = old.take(np.array(sorted(best.values())))
    arcs = problem.arc_scores[[*range(0, problem.n_positions, k), ROOT]][:, ::k]
    return replace(problem, candidates=new._replace(positions=new.positions // k), arc_scores=arcs)


def solve(problem: TreeProblem, seconds: float) -> float | None:
    """The best score, or None if time runs out. SCIP has the settings of our own decoder."""
    deadline, model = time.monotonic() + seconds, new_model()
    positions, variants, scores, starts, ends = (own.tolist() for own in problem.candidates)
    labels, accepts, minimum, maximum = problem.valency
    nodes = [model.addVar(vtype="B", obj=score) for score in scores]
    fillers = [np.flatnonzero(column).tolist() for column in accepts[variants].T]
    into, between, exclusive = (defaultdict(list) for _ in range(3))
    sites = [(c, role) for c, v in enumerate(variants) for role in np.flatnonzero(maximum[v])]
    for head, role in [(None, 0), *sites]:
        at, arcs = ROOT if head is None else positions[head], []
        weights = problem.arc_scores[at, :, labels[role]].tolist()
        for child in (c for c in fillers[role] if positions[c] != at):
            arcs.append(model.addVar(vtype="B", obj=weights[positions[child]]))
            into[child].append(arcs[-1])
            between[at, positions[child]].append(arcs[-1])
        if head is None:
            model.addCons(quicksum(arcs) == 1)
        else:
            model.addCons(quicksum(arcs) >= int(minimum[variants[head], role]) * nodes[head])
            model.addCons(quicksum(arcs) <= int(maximum[variants[head], role]) * nodes[head])
    for c, node in enumerate(nodes):
        model.addCons(quicksum(into[c]) == node)
        for key in [("position", positions[c]), *range(starts[c], ends[c])]:
            exclusive[key].append(node)
    for group in exclusive.values():
        model.addCons(quicksum(group) <= 1)
    while optimize(model, deadline)[0] == "optimal":
        found = model.getBestSol()
        used = (pair for pair, arcs in between.items() if any(found[arc] > 0.5 for arc in arcs))
        cycles = find_cycles({child: head for head, child in used})
        if not cycles:
            return model.getObjVal()
        model.freeTransform()
        for cycle in cycles:
            inner = (arc for head in cycle for child in cycle for arc in between[head, child])
            model.addCons(quicksum(inner) <= len(cycle) - 1)
    return None
