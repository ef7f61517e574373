"""What a grammar's ``format`` says of a parameter, where the rows leave its form open."""

from collections.abc import Iterable, Mapping

from ....grammar import Grammar
from ....program import Kind, Term
from ..settings import RESOLVING
from .forms import Clock, Day, Form, possible_forms
from .moments import DAY, Moments, layout_of
from .places import Place, leaves

_DAY, _CLOCK = Day(pattern="%Y-%m-%d"), Clock(pattern="%H:%M:%S")


def declared_formats(grammar: Grammar | None, programs: Iterable[Term]) -> dict[Place, str]:
    """It is empty if the rows keep the user's words in those parameters."""
    found = {
        Place(signature.name, param.keyword): bound.limit
        for signature in (grammar.signatures if grammar else ())
        for param in signature.params
        for _, bounds in param.bounds
        for bound in bounds
        if bound.name == "format" and param.keyword
    }
    values = (own for program in (programs if found else ()) for own in leaves(program))
    texts = [leaf for place, leaf, _ in values if place in found and leaf.kind is Kind.STRING]
    return found if sum(map(_is_resolved, texts)) >= RESOLVING.written * len(texts) else {}


def _is_resolved(leaf: Term) -> bool:
    forms = possible_forms(leaf)
    return bool(layout_of(leaf.name)) or any(isinstance(own, Day | Clock) for own in forms)


def standard_forms(formats: Mapping[Place, str], moments: Moments) -> dict[Place, Form]:
    """Those of ISO 8601. A datetime has one for each of its parts."""
    forms: dict[Place, Form] = {}
    for place, name in formats.items():
        if str(place) in moments.layouts:
            forms |= {place._replace(key=place.key + DAY): _DAY, place: _CLOCK}
        elif name != "date-time":
            forms[place] = _DAY if name == "date" else _CLOCK
    return forms
