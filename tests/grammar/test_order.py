"""Learning the order of repeated arguments."""

from itertools import permutations

from spacy_semgraph.grammar import Order, learn_orders
from spacy_semgraph.program import Anchor, Kind, Term

WORDS = ["ham", "egg", "tea"]


def learned(arrange, kind=Kind.STRING, unordered=False):
    pairs = []
    for words in permutations(WORDS):
        args = tuple(Term(kind, word) for word in arrange(words))
        pairs.append((" ".join(words), Term(Kind.CALL, "f", args, unordered=unordered)))
    orders, free = learn_orders(pairs)
    return orders["f"], free


def test_the_order_of_the_sentence():
    assert learned(list) == (Order(spoken=True), [])
    assert learned(list, Kind.CALL) == (Order(), [])


def test_the_alphabet():
    assert learned(sorted) == (Order(alphabetical=True), [])


def test_ranks():
    assert learned(lambda _: WORDS, Kind.CALL) == (Order(ranks=tuple(WORDS)), [])


def test_free_order_is_pointed_out_unless_it_is_marked():
    def rotate(words):
        return [*words[1:], words[0]]

    assert learned(rotate) == (Order(), ["f"])
    assert learned(rotate, unordered=True) == (Order(), [])


def test_sorting():
    args = [Term(Kind.CALL, name, anchor=Anchor(-at, 0)) for at, name in enumerate("bca")]
    for order, names in [(Order(), "acb"), (Order(True), "abc"), (Order(ranks=("c",)), "cab")]:
        assert "".join(arg.name for arg in sorted(args, key=order.key)) == names
    numbers = [Term(Kind.NUMBER, name) for name in ("10", "9")]
    assert sorted(numbers, key=Order(alphabetical=True).key) == numbers[::-1]
