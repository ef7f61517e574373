"""Small random problems, and solutions by enumeration that share no code with the package."""

import itertools

import numpy as np

from spacy_semgraph.parsers.tree.decoding.problem import Candidates, Choice, TreeProblem, Valency


def random_problem(seed, n_positions=4):
    """Overloads that tie, optional and repeated roles, and values that compete for words."""
    rng = np.random.default_rng(seed)
    n_variants, n_roles = 4, 4
    labels = np.array([0, *rng.integers(0, 2, n_roles - 1)])
    accepts = rng.random((n_variants, n_roles)) < 0.6
    maximum = rng.choice([0, 0, 0, 1, 1, 2, 10_000], (n_variants, n_roles))
    maximum[:, 0] = 0
    minimum = np.minimum(maximum, rng.choice([0, 0, 1, 1, 2], maximum.shape))
    minimum[0] = 0
    rows = []
    for position in range(n_positions):
        score = rng.normal(rng.choice([-2, 2]), 3)
        for variant in rng.choice(n_variants, rng.integers(1, 4), replace=False):
            score = score if rng.random() < 0.4 else rng.normal(0, 3)
            start = rng.integers(0, 3)
            rows.append((position, variant, score, start, start + rng.choice([0, 0, 0, 1, 2])))
    candidates = Candidates(*map(np.array, zip(*rows, strict=True)))
    arcs = rng.normal(0, rng.choice([0.5, 3, 10]), (n_positions + 1, n_positions, 2))
    arcs[range(n_positions), range(n_positions)] = -np.inf
    arcs[-1, :, 1] = -np.inf
    prices = rng.exponential(2, 4) * (rng.random(4) < 0.3)
    return TreeProblem(Valency(labels, accepts, minimum, maximum), candidates, arcs, prices)


def is_well_formed(problem, tree):
    candidates, valency = problem.candidates, problem.valency
    heads = {candidates.positions[c]: head for c, head, _ in tree}
    words = [w for c, _, _ in tree for w in range(candidates.starts[c], candidates.ends[c])]
    if len(heads) < len(tree) or len(set(words)) < len(words):
        return False
    if [role for _, head, role in tree if head == -1] != [0]:
        return False
    for position in heads:
        for _ in tree:
            position = heads.get(position, position)
        if position != -1:
            return False
    for c, _, role in tree:
        variant = candidates.variants[c]
        below = [r for _, head, r in tree if head == candidates.positions[c]]
        counts = np.bincount(below, minlength=len(valency.labels))
        within = (valency.minimum[variant] <= counts) & (counts <= valency.maximum[variant])
        if not (valency.accepts[variant, role] and within.all()):
            return False
    return True


def score_of(problem, tree):
    candidates = problem.candidates
    return sum(
        candidates.scores[c]
        + problem.arc_scores[head, candidates.positions[c], problem.valency.labels[role]]
        for c, head, role in tree
    )


def all_trees(problem):
    """Every well-formed tree, with its score."""
    candidates, valency = problem.candidates, problem.valency
    at = [[None, *np.flatnonzero(candidates.positions == p)] for p in range(problem.n_positions)]
    for picked in itertools.product(*at):
        used = [c for c in picked if c is not None]
        sites = [(-1, 0)] + [
            (candidates.positions[c], role)
            for c in used
            for role in np.flatnonzero(valency.maximum[candidates.variants[c]])
        ]
        options = [
            [
                Choice(c, head, role)
                for head, role in sites
                if head != candidates.positions[c] and valency.accepts[candidates.variants[c], role]
            ]
            for c in used
        ]
        for tree in itertools.product(*options):
            if sum(choice.head == -1 for choice in tree) == 1 and is_well_formed(problem, tree):
                yield score_of(problem, tree), tree
