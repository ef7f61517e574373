"""Read PENMAN: ``(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))``."""

import re
from typing import Any

from ..errors import ProgramError
from ..program import MAX_DEPTH, Edge, Kind, Net, Node, plain_node
from .limits import TOO_DEEP
from .literals import is_number, resolve_codes, unescape
from .style import Style

INVERSE = "-of"
NOT_INVERSE = ("consist-of", "prep-on-behalf-of", "prep-out-of")
"""The roles that only look inverted."""

_TOKEN = re.compile(
    r'(?P<comment>#[^\r\n]*+)|(?P<string>"(?:[^"\\]|\\.)*+")|(?P<role>:[^\s"()/:~]*+)'
    r'|(?P<alignment>~(?:[a-z]\.?)?[0-9]++(?:,[0-9]++)*+)|(?P<symbol>[^\s"()/:~]++)|\S',
    re.ASCII,
)
_ALIGNMENT = re.compile(r'~[^"~]*+\Z')
# For each place in a node: what is expected there, and the place that each token leads to.
_SYNTAX = {
    "start": ("'('", {"(": "variable"}),
    "variable": ("a variable", {"symbol": "slash"}),
    "slash": ("'/' and a concept", {"/": "concept"}),
    "concept": ("a concept", {"symbol": "role", "string": "role"}),
    "role": ("a role such as :ARG0, or ')'", {"role": "value", ")": "role"}),
    "value": ("the value of the role", {"symbol": "role", "string": "role", "(": "variable"}),
    "end": ("the end of the graph", {}),
}


def read(text: str) -> tuple[Net, Style]:
    """Read one graph. Inverted roles are turned round; comments and alignments are dropped."""
    import penman

    try:
        tree = next(penman.iterparse([_checked(text)]))
    except penman.DecodeError as error:
        raise ProgramError(f"{error.message}.", text, error.offset) from None
    nodes: list[Node] = []
    indices: dict[int, int] = {}
    variables: dict[str, int] = {}
    branches: list[tuple[int, str, Any]] = []

    def visit(node: Any) -> None:
        variable, ((_, concept), *rest) = node
        index = indices[id(node)] = variables[variable] = len(nodes)
        nodes.append(plain_node(_atom(concept)[0]))
        for role, target in rest:
            branches.append((index, _ALIGNMENT.sub("", role)[1:], target))
            if not isinstance(target, str):
                visit(target)

    visit(tree.node)
    edges = []
    for head, role, target in branches:
        is_atom = isinstance(target, str)
        child = variables.get(_ALIGNMENT.sub("", target)) if is_atom else indices[id(target)]
        if child is None:
            child = len(nodes)
            nodes.append(plain_node(*_atom(target)))
        else:
            while is_inverted(role):
                head, child, role = child, head, role.removesuffix(INVERSE)
        edges.append(Edge(head, child, resolve_codes(role)))
    return Net(tuple(nodes), tuple(edges), 0), Style("penman")


def is_inverted(role: str) -> bool:
    """Whether a role, without its colon, points from its value to its node."""
    return role.endswith(INVERSE) and role not in NOT_INVERSE


def _atom(token: str) -> tuple[str, Kind]:
    token = _ALIGNMENT.sub("", token)
    if token.startswith('"'):
        return unescape(token[1:-1]), Kind.STRING
    return resolve_codes(token), Kind.NUMBER if is_number(token) else Kind.SYMBOL


def _checked(text: str) -> str:
    """Blank out the comments, and refuse what the library would only log or pass over."""
    place, opened, defined, kept = "start", [], set(), list(text)
    for token in _TOKEN.finditer(text):
        kind, at = token.lastgroup or token[0], token.start()
        if kind == "comment":
            kept[at : token.end()] = " " * len(token[0])
        if kind == "comment" or (kind == "alignment" and place in ("role", "value")):
            continue
        wanted, following = _SYNTAX[place]
        if kind == '"':
            raise ProgramError("This string is never closed.", text, at)
        if kind not in following:
            raise ProgramError(f"Expected {wanted}, but found {token[0]!r:.60}.", text, at)
        if place == "variable":
            if token[0] in defined:
                raise ProgramError("This variable already has a concept.", text, at)
            defined.add(token[0])
        if kind == "(":
            opened.append(at)
        elif kind == ")":
            opened.pop()
        if len(opened) > MAX_DEPTH:
            raise ProgramError(TOO_DEEP, text, at)
        place = following[kind] if opened else "end"
    if opened:
        raise ProgramError("This bracket is never closed: ')' is missing.", text, opened[-1])
    if place == "start":
        raise ProgramError("The program has only comments.", text, 0)
    return "".join(kept)
