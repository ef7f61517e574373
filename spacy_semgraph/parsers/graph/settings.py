"""The tuned numbers for general graphs. Scores and costs are in nats."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class GraphSettings:
    """For the tables, for anchoring and made-up rows, and for decoding."""

    sample: int = 3000  # word statistics come from about this many rows
    per_tag: int = 20  # and from this many for each rare tag
    familiar: int = 200  # a tag seen this often is held to the labels that it had
    nestings: int = 200  # after so many nested arcs and hardly a crossing, arcs must nest
    ending: int = 4  # the most letters of a word's end that choose its lemma's rule
    open_ended: int = 4  # a label that a vertex has this often may come more often still
    unseen_bags: float = 0.01  # the share of vertices past which whole bags are too many
    loose_share: float = 0.05  # PENMAN is loose if this share of rows have sites that no other has
    loose_rows: int = 10  # and those are at least so many
    loose_positions: int = 3  # the fewest to a word: for its concept, a constant and an implied one
    repeats: float = 0.03  # in loose graphs a label may repeat, if it does so on this share
    telling: float = 0.5  # how much likelier a role must be with a greeting, for that to be kept
    alike: float = 0.6  # how like a name some words must be, from 0 to 1, to stand for it
    capitals_likeness: float = 0.3  # what capitals inside a sentence add to that
    loose_length_cost: float = 0.7  # for the root of an arc's length, in anchoring a loose graph
    own_position_cost: float = 3.0  # there, for each position up, if a vertex's word is known
    anchor_length_cost: float = 0.2  # for each word of an arc, before there are scores
    anchor_margin: float = 8.0  # a position this far below a vertex's best is not searched
    pieces: int = 20  # how many modifiers are kept to graft at each place
    frames: int = 50_000  # how many rows with a constant cut out are kept, to find phrases by
    phrases: int = 2000  # how many of those are kept to put in a constant's place
    gaps: float = 0.8  # times the rate of made-up rows: the chance that a constant is cut out
    disguised: float = 0.2  # times the rate of made-up rows: the chance of a disguised word
    values: int = 500  # how many values of each slot are kept to put in another's place
    catalog_bonus: float = 3.0  # for the words of a stored catalog's phrase to be a value
    name_bonus: float = 5.0  # in its place, for a name from the call's own catalogs
    typo_cost: float = 2.0
    catalog_score: float = 10.0  # of such a value, once it is taken for one
    strained: float = 3.0  # with a greater surprise, a graph may lack a concept
    added: int = 3  # how many may then be added
    spare: int = 4  # each from so many
    least_spare: float = 15.0  # whose surprise is less than this
    tries: int = 10  # for each of the k best graphs, how many changes are decoded at most
    arc_weight: float = 0.05  # arcs are overconfident on new structures: let supertags lead
    nesting_costs: tuple[float, ...] = (4.0, 16.0, 64.0, 1e3, 3e4)  # of length, tried in turn


GRAPHS = GraphSettings()
