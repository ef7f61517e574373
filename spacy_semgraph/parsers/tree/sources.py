"""Say how each slot gets its values."""

from collections.abc import Iterator

from ...grammar.syntax import show_term
from ...program import Kind, Term
from .learned.idioms import public_slot
from .learned.inventory import Inventory
from .learned.slots import MISSING
from .rewriting.follow_ups import COPY, DROPPED
from .rewriting.forms import describe_form
from .rewriting.moments import DAY

_SHOWN, _NONE = 6, Term(Kind.SYMBOL, "None")


def describe_sources(inventory: Inventory) -> Iterator[str]:
    chain = inventory.chain
    notes: dict[str, dict[str, None]] = {public_slot(name): {} for name in inventory.slots.by_name}
    for name, slot in inventory.slots.by_name.items():
        own = notes[public_slot(name)]
        codes = [show_term(code) for code in slot.codes if code not in (MISSING, DROPPED, _NONE)]
        if any(code.startswith(COPY) for code in codes):
            own["from the call before"] = None
        own |= (
            {"copied from the words": None}
            if slot.seen and not inventory.sample_phrases(name)
            else {}
        )
        if codes := [code for code in codes if not code.startswith(COPY)]:
            more = f" and {len(codes) - _SHOWN} more" * (len(codes) > _SHOWN)
            own[f"chosen among {', '.join(codes[:_SHOWN])}{more}"] = None
    for place, form in chain.resolved.forms.items():
        if form and not place.startswith("*."):
            notes.setdefault(place, {})[describe_form(form)] = None
    for name, defaults in chain.defaults.items():
        for key, value in defaults.items():
            notes.setdefault(f"{name}.{key}", {})[f"{show_term(value)} if unsaid"] = None
    if any(notes.values()):
        yield "\nHow values are found:"
    for name, own in sorted(notes.items()):
        yield from [f"  {name.replace(DAY, ' (its day)')}: {'; '.join(own)}"] if own else []
    if edited := chain.follow_ups.edited:
        yield f"A follow-up may change a call of: {', '.join(sorted(edited))}"
