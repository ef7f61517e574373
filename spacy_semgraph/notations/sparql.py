"""Conjunctive SPARQL: ``SELECT DISTINCT ?x0 WHERE { ?x0 a person . FILTER ( ?x0 != M1 ) }``."""

import math
import re

from ..errors import ProgramError
from ..program import INEQUALITY, Edge, Kind, Net, Node, plain_node
from .cursor import Cursor
from .literals import NUMBER, UNPRINTABLE, is_number, quote, unescape
from .style import Style

VARIABLE, SELECTED = "var", "select"

_IRI = rf"<[^\s<>\"{{}}{UNPRINTABLE}]*+>"
_PIECE = rf"(?:[^\s.,;(){{}}\[\]<>\"'?$#!=*+@&\\{UNPRINTABLE}]|{_IRI})++"
_KEYWORDS = "SELECT|WHERE|FILTER|OPTIONAL|UNION|MINUS|BIND|VALUES|GRAPH|SERVICE"
_NAME = rf"(?!(?i:{_KEYWORDS})(?![^\s({{])|_:){_PIECE}(?:\.{_PIECE})*+"
_STRING = r"""\"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_NUMBER = r"[+-]?(?:[0-9]*+\.)?[0-9]++(?:[eE][+-]?[0-9]++)?(?![^\s.)}!]|\.\w)"
_VALUE = rf"(?:[?$]\w++|{_STRING}|{_NUMBER}|{_NAME})"
_HEAD = re.compile(
    r"\s*+SELECT\s++(?:DISTINCT\s++[?$](\w++)|(count\s*+\(\s*+\*\s*+\)))\s*+WHERE\s*+\{", re.I
)
_TRIPLE = re.compile(
    rf"\s*+((?>{_VALUE}))\s++({_NAME})\s++((?>{_VALUE}))\s*+(?:\.|(?=\}}|\Z|(?i:FILTER)))"
)
_FILTER = re.compile(rf"\s*+(?i:FILTER)\s*+\(\s*+({_VALUE})\s*+(!=)\s*+({_VALUE})\s*+\)\s*+\.?")
_BARE_NAME = re.compile(_NAME)
_BARE_NUMBER = re.compile(_NUMBER)


def read(text: str) -> tuple[Net, Style]:
    """Read a query that selects one variable or counts, over triples and inequalities."""
    cursor = Cursor(text)
    head = cursor.match(_HEAD)
    if head is None:
        cursor.peek()
        raise cursor.error(
            "Only a subset of SPARQL is read, with no PREFIX, ASK or CONSTRUCT: a query must start "
            "with 'SELECT DISTINCT ?x WHERE {' or 'SELECT count(*) WHERE {'."
        )
    triples = []
    while found := cursor.match(_TRIPLE) or cursor.match(_FILTER):
        triples.append(found)
    if not cursor.closes("}", head.end() - 1):
        raise cursor.error(
            "Expected 'subject predicate object .' or 'FILTER ( a != b )', with no variable "
            "as the predicate. No other SPARQL is supported."
        )
    if cursor.peek():
        raise cursor.expected("the end of the query")
    if not triples and not head[1]:
        raise cursor.error("The query has no conditions.", head.end() - 1)
    named = {end[1:] for found in triples for end in found.group(1, 3) if end[0] in "?$"}
    variables = sorted(named | {head[1]} - {None}, key=lambda name: (len(name), name))
    nodes = [plain_node(SELECTED if name == head[1] else VARIABLE) for name in variables]
    indices = {mark + name: index for index, name in enumerate(variables) for mark in "?$"}
    constants: dict[tuple[str, Kind], int] = {}

    def index_of(found: re.Match[str], group: int) -> int:
        token = found[group]
        if token not in indices:
            if token[0] in "\"'":
                constant = unescape(token[1:-1]), Kind.STRING
            else:
                constant = token, cursor.atom(token, found.start(group)).kind
            indices[token] = constants.setdefault(constant, len(nodes))
            if indices[token] == len(nodes):
                nodes.append(plain_node(*constant))
        return indices[token]

    edges = tuple(Edge(index_of(found, 1), index_of(found, 3), found[2]) for found in triples)
    return Net(tuple(nodes), edges), Style("sparql", padded=" " in head[2] if head[2] else None)


def write(net: Net, style: Style) -> str:
    """Write a query, with its conjuncts sorted as strings."""
    nodes = net.nodes
    variables = [index for index, node in enumerate(nodes) if node.kind is Kind.CALL]
    selected = [index for index in variables if nodes[index].concept == SELECTED]
    if len(selected) > 1:
        raise _cannot_hold("several selected variables")
    variables.sort(key=lambda i: (i not in selected, _position(nodes[i])))
    numbers = {index: number for number, index in enumerate(variables)}
    names = [_spell(node, numbers.get(index)) for index, node in enumerate(nodes)]
    used = {*selected, *(end for edge in net.edges for end in (edge.head, edge.child))}
    if len(used) < len(nodes):
        alone = next(node for index, node in enumerate(nodes) if index not in used)
        raise _cannot_hold(f"{alone.concept!r:.60}, which no edge touches")
    conjuncts = []
    for edge in net.edges:
        if edge.label != INEQUALITY and not _BARE_NAME.fullmatch(edge.label):
            raise _cannot_hold(f"the predicate {edge.label!r:.60}")
        triple = f"{names[edge.head]} {edge.label} {names[edge.child]}"
        conjuncts.append(f"FILTER ( {triple} )" if edge.label == INEQUALITY else triple)
    count = "count(*)" if style.padded is False else "count ( * )"
    body = " . ".join(sorted(conjuncts))
    return f"SELECT {'DISTINCT ?x0' if selected else count} WHERE {{ {body} }}"


def _position(node: Node) -> float:
    return math.inf if node.start is None else node.start


def _spell(node: Node, number: int | None) -> str:
    text = node.concept
    if node.kind is Kind.STRING:
        return quote(text, '"')
    if node.kind is Kind.CALL and text in (VARIABLE, SELECTED):
        return f"?x{number}"
    if node.kind is Kind.NUMBER and _BARE_NUMBER.fullmatch(text) and is_number(text):
        return text
    if node.kind is Kind.SYMBOL and _BARE_NAME.fullmatch(text) and not NUMBER.fullmatch(text):
        return text
    what = "concept" if node.kind is Kind.CALL else node.kind.value
    raise _cannot_hold(f"the {what} {text!r:.60}")


def _cannot_hold(what: str) -> ProgramError:
    return ProgramError(f"The sparql notation cannot hold {what}. Write the program as penman.")
