"""The tuned numbers that both formalisms use. Scores, bonuses and costs are in nats."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Learning:
    """For the tables that are counted from the rows."""

    tree_positions: int = 2  # the fewest nodes that a word can hold in a tree
    max_positions: int = 6  # the most, in a tree or a graph
    crowded: float = 0.005  # the share of rows that may be left without room for their nodes
    evidence: int = 3  # the rows from which a habit of the data counts
    implies: float = 0.9  # the share of a word's rows that a concept must be in, to be implied
    upper_position_cost: float = 1.0  # in anchoring, so that a word's positions fill from the first


@dataclass(frozen=True, kw_only=True)
class Affinity:
    """For IBM Model 1, which guides the anchoring of concepts to words."""

    rounds: int = 8
    smoothing: float = 1.0  # added to a word's count
    floor: float = 0.02  # a probability below this earns no bonus
    name_bonus: float = 2.0  # for a word in the concept's name or lexicon
    name_weight: float = 5.0  # the factor for such a word in each round


@dataclass(frozen=True, kw_only=True)
class Fitting:
    """For the confidence. The weights of its signs are in ``weights``, and are stored."""

    sure: float = 0.7  # a node in more doubt does not account for its word
    confused: float = 15.0  # the surprise past which its logarithm understates it
    prior_strength: float = 4.0  # how firmly a fitted weight is held to its default
    open_prior: float = 0.5  # and to 0, if it has none
    scales: tuple[float, ...] = (0.25, 2.5)  # how far dev rows may scale the log-odds
    tolerance: float = 0.1  # by how much dev rows may be overrated before all is shifted
    shrinkage: float = 0.3  # of the word vectors' covariance toward a sphere
    prior_rows: int = 5  # what a first estimate of the novelty is worth
    least_novelty: float = -0.5  # the least first estimate of the usual one, less log(width)
    least_spread: float = 0.3  # and of its standard deviation
    usual_weights: tuple[float, ...] = (0.45, 0.3)  # of the two scorers, until dev rows say more
    flukes: float = 0.01  # the share of rows on which the scorers are sure and wrong
    centres: int = 256  # the most clusters of words
    words_per_centre: int = 16  # and the fewest words for each, so that none gives a row away
    near_misses: int = 100  # the most that are made from the dev rows
    made_up: float = 0.3  # what each counts for, against a real row
    least_factors: tuple[float, ...] = (
        0.5,
        0.1,
    )  # how far a fitted weight may shrink, and a rare one
    refused: float = 0.01  # the share of right dev parses that may be refused
    labelled_rows: int = 20  # so many right dev parses show what is usual for bare labels


@dataclass(frozen=True, kw_only=True)
class PresenceSettings:
    """For the linear model of which concepts a sentence has."""

    rows: int = 3000  # about the most that it is fitted on
    ridge: float = 3.0
    weight: float = 2.0  # the factor of its log-odds against a concept
    most: float = 4.0  # and their greatest size
    said: float = 2.0  # a concept loses nothing if a word has this affinity with it


@dataclass(frozen=True, kw_only=True)
class Refusing:
    """For the rows that teach the network to refuse."""

    rows: int = 5000  # how many are drawn on
    tries: int = 8  # for each near miss
    open: float = 0.1  # with a new concept in this share of rows, any words may have a program
    long_values: float = 0.1  # a slot is free text if this share of its values has three words
    adjectives: float = 0.2  # the share of added conditions that are one word
    drawn: float = 0.6  # the share of foreign words that come from the encoder's vocabulary
    telling: float = 0.3  # the share of a word's rows that a concept must be in, for it to say that
    lift: float = 3.0  # and how many times its share of all rows
    other_chat: float = 0.15  # how often a row is put into another's chat, or taken out of its own


LEARNING, AFFINITY, FITTING, REFUSING = Learning(), Affinity(), Fitting(), Refusing()
PRESENCE = PresenceSettings()
