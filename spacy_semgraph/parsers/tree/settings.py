"""The tuned numbers for trees. Scores, bonuses and costs are in nats."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Biases:
    """The network is trained against these, so each model stores its own."""

    lexicon: float = 2.0  # for a concept on a word of the grammar's lexicon
    seen: float = 1.5  # for a value that training rows have in the slot
    catalog: float = 3.0  # for a phrase of a catalog


@dataclass(frozen=True, kw_only=True)
class Values:
    """For the values that a slot could take from a sentence."""

    shared: float = 0.03  # a slot shares words if this share of its values has none alone
    cuts: float = 0.02  # and cuts a kind of whole apart if this share of its values does
    cue: float = 0.5  # the share of a word's rows with a code, for it to call for that code
    sure_cue: float = 0.8  # and to show that the code was said
    lower_rows: float = 0.05  # with fewer rows in lower case, a known value gets its capitals back
    ends: int = 3  # how many spans are tried from each first word
    catalog_bonus: float = 1.0  # for each word of a catalog phrase
    name_bonus: float = 2.0  # on top, for a name from the call's own catalogs
    typo_cost: float = 1.0
    claimed_cost: float = 8.0  # for words that the call's catalogs give to another slot
    unlisted_cost: float = 16.0  # or any catalog, in a slot whose stored one lacks them
    missing_bonus: float = 1.5  # rows show few missing values, and to overlook one is worse


@dataclass(frozen=True, kw_only=True)
class Priors:
    """What decoding adds to the scores of concepts and arcs."""

    arc_weight: float = 0.5  # the factor of arc scores
    usual_affinity: float = 2.0  # a word's affinity counts from this level
    connective_weight: float = 0.3  # the factor of a connective's own score
    connective_cost: float = 2.0
    connective_rows: int = 10  # the fewest uses of a connective
    rare_rows: int = 3  # a concept with fewer is rare
    rare_bonus: float = 8.0  # by which it outscores its peers on its word
    rare_length_cost: float = 0.3  # for each word that one of its arcs spans
    rare_order_cost: float = 2.0  # for a later argument on its left


@dataclass(frozen=True, kw_only=True)
class Teaching:
    """For anchoring gold trees, and for making rows up."""

    newcomer_weight: float = 10.0  # the factor of affinities, for a concept new to the network
    settled: int = 3  # how often a row is anchored before its anchors are trusted
    grounded: float = 2.0  # the affinity from which a word is taken to say its concept
    max_growth: int = 20  # in nodes
    from_catalog: float = 0.3  # how often a catalog's entry is the new value
    few_values: int = 4  # in a slot of text with so many, half of the new values are made up
    new_values: float = 0.15  # and in any, at least this share
    lower_case: float = 0.3  # times the chance of a made-up row, how often capitals are dropped
    nested: float = 0.4  # how often a whole program is put in, where its type fits
    again: float = 0.3  # how often a row that has grown gets a second swap
    removals: float = 0.3  # the share of made-up rows that lose a needed value
    cue: float = 0.9  # the share of a word's rows with a tag, for it to call for that tag
    cue_distance: int = 3  # in words, from a value that is optional
    leader: float = 0.5  # the share of a word's rows in which a value follows, to call for one
    reworded: float = 0.5  # times the chance of a made-up row, how often one is put otherwise
    commands: float = 0.4  # how often a command gets another verb, or is put politely
    joined: float = 0.08  # how often it is joined to another, where a program may have two calls
    fragments: float = 0.15  # and how often a follow-up loses the call before it


@dataclass(frozen=True, kw_only=True)
class Resolving:
    """For resolved values, defaults and follow-ups."""

    rows: int = 120  # how many values of a parameter are looked at
    written: float = 0.8  # the share of them that must fit a form
    gain: int = 2  # how many it must give that are not spelled, to be taken for an amount
    other_times: float = 0.1  # the weight of a slot's other times, against one with a bare hour
    longest: int = 8  # words of a value
    reach: int = 4  # by how many words the network may have missed an end of one
    always: float = 0.9  # the share of a function's calls that give an argument with a default
    usual: float = 0.5  # and the default's share of its unsaid values
    cue: float = 0.15  # the share of a function's first turns with a word, for it to name that
    few: float = 0.2  # a slot has few values if they are no more than this share of its rows


@dataclass(frozen=True, kw_only=True)
class Mining:
    """For finding idioms."""

    rows: int = 2000  # about how many are looked at
    forced_uses: int = 3  # the fewest, of a pair that the grammar forces
    uses: int = 8  # and of any other, to pay for its definition
    crowded: float = 1.1  # with more nodes to a word, programs are mostly boilerplate
    always: float = 0.95  # the share of a part's uses that a pair must have, to be tight
    often: float = 0.3  # and then of the parent's, if that part is the child


@dataclass(frozen=True, kw_only=True)
class Ranking:
    """For the programs that both scorers judge."""

    searched: int = 6  # how many the search hands on
    margin: float = 6.0  # and by how much they may fall short of its best
    work: int = 400_000  # how many choices it may look at for them
    left_over: float = 3.0  # the cost of each unseen name or number that a program leaves out
    missing: float = (
        4.0  # by how much one that lacks a value may fall short, and still be as likely
    )
    usual_surprise: float = 1.8  # where that of a new outline is greater, it has a cost
    outline_weight: float = 2.5  # which is so many times the difference
    most_surprise: float = 3.0  # however closed the rows are, users may go beyond them
    new_outlines: float = 5.0  # how many are added to those counted, for few rows show little
    soft: float = 4.0  # past this, a difference of second scores grows as its logarithm
    more_nodes: int = 24  # a proposal has at most so many, and twice those of the best tree
    beam: int = 5  # how many the second scorer follows at once
    beam_margin: float = 4.0  # and by how much they may fall short of its best
    beam_work: float = 3e7  # how many spans it may score, for each second left of the budget
    least_beam_work: int = 1_000_000  # and with none left
    value_work: int = 4_000  # how many more each value counts for


@dataclass(frozen=True, kw_only=True)
class Narrowing:
    """For large grammars, of which a sentence's chart has only a part."""

    whole: int = 256  # up to so many variants, it has them all
    kept: int = 128  # past that, concepts are taken until they have brought so many variants


@dataclass(frozen=True, kw_only=True)
class Greedy:
    """For the tree that is grown when time has run out. All that follows costs by the node."""

    nodes_per_second: float = 300.0  # of the budget, after which it gets no optional ones
    least_nodes: int = 32  # on any budget


VALUES, PRIORS, TEACHING = Values(), Priors(), Teaching()
MINING, RANKING, RESOLVING = Mining(), Ranking(), Resolving()
NARROWING, GREEDY = Narrowing(), Greedy()
