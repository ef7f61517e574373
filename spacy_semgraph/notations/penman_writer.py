"""Lay a net out as a PENMAN tree, and write it."""

import re
from collections import Counter, deque
from typing import Any

from ..errors import ProgramError
from ..program import MAX_DEPTH, Kind, Net, Node
from .limits import TOO_DEEP
from .literals import UNPRINTABLE, escape_code, escape_first, is_number, quote
from .penman_reader import INVERSE, NOT_INVERSE, is_inverted
from .style import Style

_FRAGILE = re.compile(rf'[\s"()/:~\\{UNPRINTABLE}]|\A#')


def write(net: Net, style: Style) -> str:
    """Write a connected graph on one line.

    Only a variable can be the top, be shared or have roles, so such a constant becomes one.
    """
    import penman

    nodes, edges = net.nodes, net.edges
    incident: list[list[int]] = [[] for _ in nodes]
    for number, edge in enumerate(edges):
        for end in {edge.head, edge.child}:
            incident[end].append(number)
    top = _choose_top(net) if net.top is None else net.top
    opens = _span(net, incident, top, forward=True) or _span(net, incident, top, forward=False)
    if opens is None:
        raise ProgramError(TOO_DEEP)
    if len(opens) < len(nodes):
        apart = next(node for index, node in enumerate(nodes) if index not in opens.values())
        raise ProgramError(
            "The penman notation cannot hold a graph that is not connected: no path joins "
            f"{nodes[top].concept!r:.60} and {apart.concept!r:.60}."
        )
    heads = {top, *(edge.head for edge in edges)}
    attributes = {
        index: _constant(node)
        for index, node in enumerate(nodes)
        if node.kind is not Kind.CALL and index not in heads and len(incident[index]) == 1
    }
    names = _name_variables(net, attributes)

    def branch(index: int) -> tuple[str, list[tuple[str, Any]]]:
        concept = nodes[index].concept
        plain = concept and not _FRAGILE.search(concept)
        branches: list[tuple[str, Any]] = [("/", concept if plain else quote(concept, '"'))]
        for number in incident[index]:
            edge, opened = edges[number], opens.get(number)
            if opened == index or (opened is None and edge.head != index):
                continue
            if opened in attributes:
                branches.append((f":{_escape(edge.label)}", attributes[opened]))
            else:
                target = names[edge.child] if opened is None else branch(opened)
                branches.append((_role(edge.label, inverted=edge.head != index), target))
        return names[index], branches

    return penman.format(penman.Tree(branch(top)), indent=None)


def _choose_top(net: Net) -> int:
    """The first node that nothing leads to; a variable, if there is one."""
    children = {edge.child for edge in net.edges}
    ranks = [(node.kind is not Kind.CALL, i in children) for i, node in enumerate(net.nodes)]
    return ranks.index(min(ranks))


def _span(net: Net, incident: list[list[int]], top: int, *, forward: bool) -> dict[int, int] | None:
    """Map the edges of a spanning tree to the nodes that they open, and -1 to the top.

    forward: Whether to invert few edges, rather than to keep the tree low.
    Gives None if the tree is too deep.
    """
    opens, seen = {}, set()
    queue = deque([(-1, top, 1)])
    inverted = deque[tuple[int, int, int]]() if forward else queue
    while queue or inverted:
        via, index, depth = (queue or inverted).popleft()
        if index in seen:
            continue
        is_attribute = net.nodes[index].kind is not Kind.CALL and incident[index] == [via]
        if depth - (is_attribute and net.edges[via].child == index) > MAX_DEPTH:
            return None
        seen.add(index)
        opens[via] = index
        for number in incident[index]:
            edge = net.edges[number]
            if edge.head == index:
                queue.append((number, edge.child, depth + 1))
            else:
                inverted.append((number, edge.head, depth + 1))
    return opens


def _name_variables(net: Net, attributes: dict[int, str]) -> dict[int, str]:
    """Name each variable by its concept's initial, and never as a constant is named."""
    names, taken = {}, set(attributes.values())
    counts = Counter[str]()
    for index, node in enumerate(net.nodes):
        initial = node.concept[:1].lower()
        letter = initial if initial.isascii() and initial.isalpha() else "x"
        while index not in attributes and index not in names:
            counts[letter] += 1
            name = letter if counts[letter] == 1 else f"{letter}{counts[letter]}"
            if name not in taken:
                names[index] = name
    return names


def _role(label: str, *, inverted: bool) -> str:
    role = _escape(label)
    if is_inverted(role):
        role = role.removesuffix(INVERSE) + escape_first(INVERSE)
    if inverted and role + INVERSE in NOT_INVERSE:
        role = escape_first(role)
    return f":{role}{INVERSE * inverted}"


def _constant(node: Node) -> str:
    text = node.concept
    if node.kind is Kind.STRING:
        return quote(text, '"')
    if not text:
        raise ProgramError("The penman notation cannot hold an empty symbol.")
    return escape_first(text) if node.kind is Kind.SYMBOL and is_number(text) else _escape(text)


def _escape(name: str) -> str:
    return _FRAGILE.sub(escape_code, name)
