"""A gold program as the tree that the network learns."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ....grammar import Derivation, Signature
from ....program import Kind, Term
from ....text import Match, Sentence, Span, match_key
from .idioms import in_order
from .rules import ROOT_SLOT, Rules, Tag, can_carry, label_of, tag_of


@dataclass
class GoldNode:
    """A node with no position yet.

    fixed: Whether it fills a parameter that is matched by its place.
    optional: Whether its parent could do without it.
    needed: Whether the program is incomplete without its value.
    words: The words that the data anchors it to, if it does.
    spans: The spans from which its value may be read. With none, the value is a code.
    returns, accepted: Its own type, and those that its parent takes in its place.
    """

    tag: Tag
    parent: int
    label: int
    fixed: bool
    value: Term | None = None
    words: Span | None = None
    spans: list[Span] = field(default_factory=list)
    optional: bool = False
    needed: bool = False
    returns: str | None = None
    accepted: frozenset[str] = frozenset()


class Row(NamedTuple):
    """A sentence with its gold tree."""

    sentence: Sentence
    nodes: list[GoldNode]
    made_up: bool = False


def moved(node: GoldNode, parent: int, span: Span) -> GoldNode:
    return replace(node, parent=parent, words=span, spans=[span] if node.spans else [])


def list_nodes(
    derivation: Derivation, rules: Rules, sentence: Sentence, matches: list[Match]
) -> list[GoldNode]:
    """The nodes of a program, parents first."""
    nodes: list[GoldNode] = []

    def visit(derived: Derivation, parent: int, owner: Signature | None, place: int) -> None:
        signature, args = derived.signature, in_order(derived)
        label, slot = (label_of(owner, place), owner.slot(place)) if owner else ("0", ROOT_SLOT)
        fixed = owner is None or place < owner.n_fixed
        value: Term | None
        if signature is None:
            tag, value = Tag(None, "", slot), derived.term
        else:
            first = next((arg for i, arg in args if i == 0 and arg.signature is None), None)
            value = first.term if first is not None and can_carry(signature) else None
            tag = tag_of(signature, carries=value is not None)
            args = [(i, arg) for i, arg in args if i != 0 or value is None]
        anchor = (value and value.anchor) or derived.term.anchor
        words = anchor and sentence.covering(anchor)
        node = GoldNode(tag, parent, rules.labels[label], fixed, value, words)
        param = owner.params[place] if owner else None
        node.optional = param is not None and (not param.once or param.default is not None)
        node.returns = signature.returns if signature else None
        node.accepted = frozenset(param.types if param else ())
        if value is not None and tag.slot is not None:
            holder = (signature, 0) if signature else (owner, place)
            node.needed = holder[0] is None or holder in rules.needs
            node.spans = _find_spans(value, tag.slot, node.words, sentence, matches)
        index = len(nodes)
        nodes.append(node)
        for i, arg in args:
            visit(arg, index, signature, i)

    visit(derivation, -1, None, 0)
    return nodes


def spelled_spans(value: Term, sentence: Sentence) -> list[Span]:
    """The spans that spell a literal, or give it as a number."""
    if value.kind is Kind.NUMBER:
        numbers = sentence.numbers | sentence.labelled_numbers
        return [s for s, digits in numbers.items() if Term(Kind.NUMBER, digits) == value]
    spans = _tightest(sentence.find(key := match_key(value.name)), value.name, sentence)
    if key.isdigit():
        spans += [span for span, digits in sentence.numbers.items() if digits == value.name]
    return spans


def _find_spans(
    value: Term, slot: str, within: Span | None, sentence: Sentence, matches: list[Match]
) -> list[Span]:
    key, spans = match_key(value.name), spelled_spans(value, sentence)
    spans += [match.span for match in matches if (match.slot, match.value) == (slot, value.name)]
    if within is not None:
        spans = [span for span in spans if within[0] <= span[0] and span[1] <= within[1]]
        if not spans and key and key in match_key(sentence.surface(within)):
            return [within]  # the value begins or ends inside a token
    return sorted(set(spans))


def _tightest(spans: list[Span], name: str, sentence: Sentence) -> list[Span]:
    """Leave out the spans that begin or end with a dash which the value lacks."""
    return [
        (first, last)
        for first, last in spans
        if (sentence.keys[first] or name.startswith(sentence.words[first]))
        and (sentence.keys[last] or name.endswith(sentence.words[last]))
    ]


def keep_apart(nodes: list[GoldNode]) -> list[GoldNode]:
    """Narrow the spans of these nodes so that each can have words of its own.

    RETURNS: The nodes for which none are left. Their spans stay as they were.
    """
    nodes = sorted((n for n in nodes if n.spans), key=lambda n: (len(n.spans), _widest(n)))
    taken: set[int] = set()
    placed: list[GoldNode] = []
    crowded: list[GoldNode] = []
    for node in nodes:
        span = next((s for s in node.spans if taken.isdisjoint(words_of(s))), None)
        (crowded if span is None else placed).append(node)
        taken.update(() if span is None else words_of(span))
    needed = [set.intersection(*(set(words_of(s)) for s in node.spans)) for node in placed]
    for node, own in zip(placed, needed, strict=True):
        others = set().union(*needed) - own
        node.spans = [span for span in node.spans if others.isdisjoint(words_of(span))]
    return crowded


def _widest(node: GoldNode) -> int:
    return min(first - last for first, last in node.spans)


def words_of(span: Span) -> range:
    return range(span[0], span[1] + 1)
