"""Arguments that the rows always give, though their sentences do not say them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from ....grammar import Grammar
from ....notations.cursor import commands_of
from ....program import Kind, Term
from ....text import Sentence
from ..learned.gold import spelled_spans
from ..settings import RESOLVING
from .forms import Day, possible_forms
from .places import keywords

Defaults = dict[str, dict[str, Term]]
"""By function and keyword."""


def learn_defaults(rows: Iterable[tuple[Sentence, Term]], grammar: Grammar | None) -> Defaults:
    """A parameter that must be given has no default but nothing: None, or an empty list."""
    calls: Counter[str] = Counter()
    given: Counter[tuple[str, str]] = Counter()
    unsaid: dict[tuple[str, str], Counter[Term]] = defaultdict(Counter)
    for sentence, program in rows:
        for call in commands_of(program):
            calls[call.name] += 1
            for key, arg in keywords(call).items():
                given[call.name, key] += 1
                if not arg.args and not (arg.is_leaf and spelled_spans(arg, sentence)):
                    unsaid[call.name, key][Term(arg.kind, arg.name, keyword=key)] += 1
    optional = {
        (own.name, param.keyword)
        for own in (grammar.signatures if grammar else ())
        for param in own.params
        if not param.min
    }
    defaults: Defaults = defaultdict(dict)
    for (name, key), counts in unsaid.items():
        value, count = counts.most_common(1)[0]
        always = given[name, key] >= RESOLVING.always * calls[name]
        usual = count >= max(2, RESOLVING.usual * counts.total())
        if (
            always
            and usual
            and not _is_date(value)
            and ((name, key) in optional or _is_nothing(value))
        ):
            defaults[name][key] = value
    return dict(defaults)


def fill(call: Term, defaults: Defaults) -> Term:
    own: Collection[Term] = defaults.get(call.name, {}).values() if call.kind is Kind.CALL else ()
    added = tuple(value for value in own if value.keyword not in keywords(call))
    return call.with_args(call.args + added)


def _is_date(value: Term) -> bool:
    return any(isinstance(form, Day) for form in possible_forms(value))


def _is_nothing(value: Term) -> bool:
    return not value.is_leaf or value in (Term(Kind.SYMBOL, "None"), Term(Kind.STRING, ""))
