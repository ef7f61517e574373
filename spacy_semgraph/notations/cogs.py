"""COGS logical forms: ``* cat ( x _ 1 ) ; sleep . agent ( x _ 2 , x _ 1 )``."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from ..errors import ProgramError
from ..program import Edge, Kind, Net, Node, plain_node
from .cursor import Cursor
from .literals import UNPRINTABLE, escape_code, escape_first, resolve_codes
from .style import Style

DEFINITE, DETERMINER, SELF = "*", "det", "self"

_RESERVED = rf"\s().,;*{UNPRINTABLE}"
_NAME = rf"[^{_RESERVED}]++"
_MAX_INDEX = 999_999
_INDEXED = r"x\s*+_\s*+([0-9]{1,6}+)"
_ARGUMENT = rf"\s*+(?:{_INDEXED}|({_NAME}))\s*+"
_BINDER = re.compile(rf"\s*+LAMBDA\s++({_NAME})\s*+\.")
_PREDICATE = re.compile(rf"\s*+(\*)?\s*+({_NAME})((?:\s*+\.\s*+{_NAME})*+)")
_ARGUMENTS = re.compile(rf"\s*+\({_ARGUMENT}(?:,{_ARGUMENT})?\)")
_JOINER = re.compile(r"\s*+(?:;|AND(?![^\s*]))")
_LONE_NAME = re.compile(rf"\s*+({_NAME})\s*+")
_BINDER_CONCEPT = re.compile(r"LAMBDA\.[0-9]{1,6}")
_FRAGILE = re.compile(rf"[\\{_RESERVED}]|\A(?:x(?=_[0-9])|L(?=AMBDA\Z)|A(?=ND\Z))")


class _Conjunct(NamedTuple):
    """An argument is the index of a word, or a name."""

    offset: int
    definite: bool
    lemma: str
    role: str
    first: int | str
    second: int | str | None


def read(text: str) -> tuple[Net, Style]:
    """Read a logical form, a primitive with ``LAMBDA``, or a lone name."""
    if name := _LONE_NAME.fullmatch(text):
        return Net((plain_node(resolve_codes(name[1]), Kind.SYMBOL),), ()), Style("cogs")
    cursor = Cursor(text)
    binders: dict[str, int] = {}
    while binder := cursor.match(_BINDER):
        if binder[1] in binders:
            raise cursor.error("This variable is bound twice.", binder.start(1))
        binders[binder[1]] = len(binders)
    conjuncts = [_read_conjunct(cursor)]
    while cursor.match(_JOINER):
        conjuncts.append(_read_conjunct(cursor))
    if cursor.peek():
        raise cursor.expected("'AND', ';' or the end of the program")
    return _build(conjuncts, binders, cursor), Style("cogs")


def _read_conjunct(cursor: Cursor) -> _Conjunct:
    predicate = cursor.match(_PREDICATE)
    if predicate is None:
        raise cursor.expected("a predicate")
    arguments = cursor.match(_ARGUMENTS)
    role = resolve_codes("".join(predicate[3].split())[1:])
    if arguments is None or bool(role) != bool(arguments[3] or arguments[4]):
        cursor.pos = predicate.end()
        cursor.peek()
        wanted = "A role takes two arguments" if role else "A noun takes one argument"
        raise cursor.error(f"{wanted}, in brackets, such as x _ 1.")
    if role and predicate[1]:
        raise cursor.error("Only a noun can be definite.", predicate.start(1))
    first = arguments[2] or int(arguments[1])
    second = int(arguments[3]) if arguments[3] else arguments[4]
    lemma = resolve_codes(predicate[2])
    return _Conjunct(predicate.start(2), bool(predicate[1]), lemma, role, first, second)


def _build(conjuncts: list[_Conjunct], binders: dict[str, int], cursor: Cursor) -> Net:
    nodes = [plain_node(f"LAMBDA.{place}", Kind.SYMBOL) for place in binders.values()]
    edges = []
    variables: dict[int | str, int] = {}
    for offset, _, lemma, _, first, _ in conjuncts:
        if first in variables:
            if (known := nodes[variables[first]].concept) != lemma:
                raise cursor.error(f"This predicate's variable is already {known!r:.60}.", offset)
            continue
        variables[first] = len(nodes)
        if isinstance(first, int):
            nodes.append(Node(concept=lemma, start=first, end=first + 1))
        elif first in binders:
            edges.append(Edge(len(nodes), binders[first], SELF))
            nodes.append(plain_node(lemma))
        else:
            raise cursor.error("This predicate's first argument is not a variable.", offset)
    names: dict[str, int] = {}
    for offset, definite, _, role, first, second in conjuncts:
        if definite:
            edges.append(Edge(variables[first], len(nodes), DETERMINER))
            nodes.append(plain_node(DEFINITE, Kind.SYMBOL))
        if second is None:
            continue
        if second in variables:
            child = variables[second]
        elif isinstance(second, int):
            raise cursor.error(f"No predicate says what x _ {second} is.", offset)
        elif second in binders:
            child = binders[second]
        elif (child := names.setdefault(name := resolve_codes(second), len(nodes))) == len(nodes):
            nodes.append(plain_node(name, Kind.SYMBOL))
        edges.append(Edge(variables[first], child, role))
    return Net(tuple(nodes), tuple(edges))


def anchor_cogs(net: Net, sentence: str) -> Net:
    """Give characters to the nodes that have indices, which count the words between spaces."""
    words = [word.span() for word in re.finditer(r"\S+", sentence)]
    nodes = []
    for node in net.nodes:
        if node.start is not None:
            last = node.start if node.end is None else node.end - 1
            if not 0 <= node.start <= last < len(words):
                raise ProgramError(
                    f"x _ {node.start} ({node.concept!r:.60}) is past the end of the sentence, "
                    f"whose {len(words)} words are counted from 0."
                )
            node = replace(node, start_char=words[node.start][0], end_char=words[last][1])
        nodes.append(node)
    return Net(tuple(nodes), net.edges, net.top)


def write(net: Net, style: Style) -> str:
    """Write the definite nouns, then the other conjuncts in the order of their arguments."""
    nodes = net.nodes
    _check(net)
    if nodes[0].kind is Kind.SYMBOL and len(nodes) == 1:
        return _escape(nodes[0].concept)
    binders = [index for index, node in enumerate(nodes) if _is_binder(node)]
    binders.sort(key=lambda index: int(nodes[index].concept.removeprefix("LAMBDA.")))
    bound: dict[int, int] = {}
    articles, roles = defaultdict(list), defaultdict(list)
    for edge in net.edges:
        child = nodes[edge.child]
        if edge.label == DETERMINER and child.literal == DEFINITE:
            articles[edge.head].append(edge)
        elif edge.label == SELF and _is_binder(child) and edge.head not in bound:
            if edge.child in bound.values():
                raise _cannot_hold("two predicates of one LAMBDA")
            bound[edge.head] = edge.child
        else:
            roles[edge.head].append(edge)
    verbs = {i for i, own in roles.items() if any(e.label.split(".")[0] != "nmod" for e in own)}
    names = {binder: "abcd"[n] if n < 4 else f"v{n}" for n, binder in enumerate(binders)}
    names.update({bound[verb]: "e" for verb in sorted(verbs & bound.keys())[:1]})
    prefix = "".join(f"LAMBDA {names[binder]} . " for binder in binders)
    taken = set(names.values())
    free = [i for i, node in enumerate(nodes) if node.literal is None and i not in bound]
    indices = _indices(net, free)
    names.update({i: f"x _ {index}" for i, index in indices.items()})
    names.update({i: names[binder] for i, binder in bound.items()})

    def argument(index: int) -> str:
        name = names.get(index) or _escape(nodes[index].concept)
        return escape_first(name) if index not in names and name in taken else name

    definite, rest = [], []
    for head in [*bound, *sorted(indices, key=indices.__getitem__)]:
        lemma, own = _escape(nodes[head].concept), roles[head]
        definite += [f"* {lemma} ( {names[head]} )" for _ in articles[head]]
        if head not in verbs and not articles[head]:
            rest.append(f"{lemma} ( {names[head]} )")
        if all(nodes[edge.child].start is not None for edge in own):
            own.sort(key=lambda edge: nodes[edge.child].start or 0)
        for edge in own:
            role = " . ".join(map(_escape, edge.label.split(".")))
            rest.append(f"{lemma} . {role} ( {names[head]} , {argument(edge.child)} )")
    return prefix + " ; ".join([*definite, " AND ".join(rest)] if rest else definite)


def _check(net: Net) -> None:
    children = {edge.child for edge in net.edges}
    heads = {edge.head for edge in net.edges}
    has_variable = any(node.kind is Kind.CALL for node in net.nodes)
    for index, node in enumerate(net.nodes):
        if node.kind not in (Kind.CALL, Kind.SYMBOL):
            raise _cannot_hold(f"the {node.kind.value} {node.concept!r:.60}")
        if node.kind is Kind.SYMBOL and index in heads:
            raise _cannot_hold(f"an edge that leaves the name {node.concept!r:.60}")
        alone = index not in children and len(net.nodes) > 1
        if node.kind is Kind.SYMBOL and alone and not (_is_binder(node) and has_variable):
            raise _cannot_hold(f"the name {node.concept!r:.60}, which fills no role")


def _is_binder(node: Node) -> bool:
    return node.kind is Kind.SYMBOL and _BINDER_CONCEPT.fullmatch(node.concept) is not None


def _indices(net: Net, variables: list[int]) -> dict[int, int]:
    """Number the variables by their words or, if that fails to tell them apart, from 0."""
    starts = {i: start for i in variables if (start := net.nodes[i].start) is not None}
    if len({start for start in starts.values() if 0 <= start <= _MAX_INDEX}) == len(variables):
        return starts
    ordered = sorted(variables, key=lambda i: starts.get(i, _MAX_INDEX))
    return {variable: index for index, variable in enumerate(ordered)}


def _escape(name: str) -> str:
    if not name:
        raise _cannot_hold("an empty name")
    return _FRAGILE.sub(escape_code, name)


def _cannot_hold(what: str) -> ProgramError:
    return ProgramError(f"The cogs notation cannot hold {what}. Write the program as penman.")
