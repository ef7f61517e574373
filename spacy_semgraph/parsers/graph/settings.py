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
    anchor_length_cost: float = 0.2  # for each word of an arc, before there are scores
    anchor_margin: float = 8.0  # a position this far below a vertex's best is not searched
    pieces: int = 20  # how many modifiers are kept to graft at each place
    disguised: float = 0.2  # times the rate of made-up rows: the chance of a disguised word
    arc_weight: float = 0.05  # arcs are overconfident on new structures: let supertags lead
    nesting_costs: tuple[float, ...] = (4.0, 16.0, 64.0, 1000.0)  # of length, tried in turn


GRAPHS = GraphSettings()
