"""Values that the rows have resolved, such as "2026-04-09" for "tomorrow". The network learns
their words, and a parse resolves those.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, NamedTuple

from ....errors import UnsaidError
from ....program import Anchor, Kind, Term
from ....text import Sentence, Span, match_key
from ..learned.gold import spelled_spans, words_of
from ..settings import RESOLVING
from .forms import LENGTH, Amount, Clock, Day, Form, possible_forms
from .moments import DAY
from .places import Place, keywords, leaves, look_up, map_args, places_of
from .wording import Wording, after_length, length_between

_UNSAID_DAYS = ("today", "this week", "this month")
_SAMPLES = {
    Day: """today|tomorrow|tmrw|Monday|Tuesday|Wednesday|Thursday|Saturday|next Friday|this Sunday|
        Mon|Fri|the 3rd|21st|March 14|June 2nd|9 October|Dec 24|5th of May|day after tomorrow|
        Tuesday next week|January 30, 2031|Aug 17th|2031-04-09|11th of this month""",
    Clock: """9am|3pm|10:30|4:15 pm|noon|7|11 am|18:45|8 o'clock|half past 2|6 in the evening|
        quarter to five|2 p.m.|5.30pm|nine thirty|1:05 PM""",
    Amount: """15 minutes|45 min|an hour|half an hour|2 hours|90 mins|an hour and a half|
        twenty minutes|3 hrs|1.5 hours""",
}


class Use(NamedTuple):
    """A value in its row. holder: The call or the record that it is an argument of."""

    wording: Wording
    sentence: Sentence
    leaf: Term
    holder: Term


@dataclass(frozen=True)
class Resolved:
    """forms: By place, and under ``*.keyword`` for the places that no row fills."""

    forms: Mapping[str, Form | None] = field(default_factory=dict)

    @classmethod
    def learn(
        cls, uses: Mapping[Place, Sequence[Use]], declared: Mapping[Place, Form]
    ) -> "Resolved":
        """declared: The forms that the grammar hints at."""
        marks = {place: _marks(own, place in declared) for place, own in uses.items()}
        overall: Counter[Any] = Counter()
        for own in marks.values():
            overall.update({_habit(form): count for form, count in own.items()})
        forms: dict[str, Form | None] = {}
        for place in sorted(uses, key=lambda place: len(uses[place])):
            own = marks[place]
            if form := max(own, key=lambda f: (own[f], overall[_habit(f)]), default=None):
                forms[str(place)] = form
                forms |= {} if place.key.isdigit() else {f"*.{place.key}": form}
        for place in uses:
            if isinstance(form := forms.get(str(place)), Clock):
                forms[str(place)] = replace(form, after=_start_of(form, uses[place]))
            elif f"*.{place.key}" in forms:
                forms[str(place)] = form
        for place, standard in declared.items():
            if place not in uses and not isinstance(look_up(forms, place), type(standard)):
                variants: list[Form] = [*standard.variants()]
                forms[str(place)] = max(variants, key=lambda own: overall[_habit(own)])
        return cls(forms)

    def sample_phrases(self, key: str) -> list[str]:
        """Model-written ways to say a value of this keyword, for made-up rows."""
        form = self.forms.get(f"*.{key}") or next(
            (own for place, own in self.forms.items() if key in (place, place[:-2])), None
        )
        if isinstance(form, Amount) and form.type != "duration":
            return ["5", "12", "250", "twenty"]
        return [phrase.strip() for phrase in _SAMPLES[type(form)].split("|")] if form else []

    def find(self, sentence: Sentence, program: Term, last: Collection[int]) -> dict[int, Span]:
        """The words of each resolved value that has any, by the id of its term.

        last: The ids of the values that may as well have none. They get only words left over.
        """
        values = sorted(leaves(program), key=lambda own: id(own[1]) in last)
        wording, found, taken = Wording(sentence), {}, set[int]()
        for place, leaf, _ in values:
            spans = [] if self._form(place, leaf) else spelled_spans(leaf, sentence)
            taken.update(words_of(spans[0]) if len(spans) == 1 and id(leaf) not in last else ())
        for place, leaf, holder in values:
            if form := self._form(place, leaf):
                start = _start(form, holder)
                for avoided in (taken,) if id(leaf) in last else (taken, ()):
                    span = wording.find(form, form.parse(leaf), avoided)
                    if span is None and start is not None:
                        length = Decimal(length_between(start, _parsed(form, leaf)))
                        span = wording.find(LENGTH, length, avoided)
                    if span is not None:
                        found[id(leaf)] = span
                        taken.update(words_of(span))
                        break
        return found

    def _form(self, place: Place, leaf: Term) -> Form | None:
        form = look_up(self.forms, place)
        return form if form and form.parse(leaf) is not None else None

    def to_words(
        self, sentence: Sentence, place: Place, leaf: Term, holder: Term, span: Span | None
    ) -> Term:
        """What the network learns for a value. One with no words is a code, but never a date."""
        if not (form := self._form(place, leaf)):
            return leaf
        if span is not None:
            start, end = sentence.places[span[0]].start_char, sentence.places[span[1]].end_char
            return Term(
                Kind.STRING, sentence.surface(span), (), leaf.keyword, anchor=Anchor(start, end)
            )
        value, words = _parsed(form, leaf), leaf.name
        if isinstance(form, Day):
            usual = (own for own in _UNSAID_DAYS if form.read(own, sentence.background) == value)
            if not (words := next(usual, "")):
                hint = "" if sentence.background.now else " The row has no time to read them by."
                raise UnsaidError(f"No words of the sentence give the date {leaf.name!r}.{hint}")
        elif (first := _start(form, holder)) is not None and value.second == 0:
            words = f"{length_between(first, value) // 60} minutes"
        elif isinstance(form, Clock):
            words = value.isoformat()
        elif form.type != "duration":
            words = f"{(value * Decimal(form.scale)).normalize():f}"
        return Term(Kind.STRING, words, keyword=leaf.keyword)

    def from_words(
        self,
        sentence: Sentence,
        program: Term,
        kept: Collection[int],
        missing: list[str],
        words: set[int],
    ) -> Term:
        """Resolve each value but those whose ids are ``kept``.

        missing, words: Get the slots of the values that cannot be resolved, and the words read.
        """
        found = list(leaves(program)) if self.forms else []
        if not any(look_up(self.forms, place) for place, _, _ in found):
            return program
        spans = {id(leaf): _span_of(leaf, sentence) for _, leaf, _ in found}
        taken = {word for span in spans.values() if span for word in words_of(span)}
        wording, background = Wording(sentence), sentence.background

        def read(form: Form, leaf: Term) -> str:
            span = spans[id(leaf)]
            if span is None or (whole := wording.whole(form, span, taken)) is None:
                return leaf.name
            words.update(words_of(whole))
            return sentence.surface(whole)

        def change(term: Term, above: Place) -> list[Term]:
            args = list(places_of(term, above))
            forms = {
                i: form
                for i, (place, arg) in enumerate(args)
                if arg.kind is Kind.STRING and id(arg) not in kept
                if (form := look_up(self.forms, place))
            }
            said = {i: read(form, args[i][1]) for i, form in forms.items()}
            days = [i for i, form in forms.items() if isinstance(form, Day)]
            new = [arg for _, arg in args]
            for i in sorted(forms, key=lambda i: bool(getattr(forms[i], "after", None))):
                form = forms[i]
                value: Any
                if isinstance(form, Clock):
                    day = min(days, key=lambda at: abs(at - i), default=-1)
                    start = _start(form, term.with_args(new))
                    value = wording.time_of(form, said[i], said.get(day, ""), start)
                    if value is None and start is not None:
                        value = after_length(start, read(LENGTH, new[i]))
                    moment = form.moment(said[i], background) if days else None
                    if moment and forms[day].read(said[day], background) != moment.date():
                        value = None  # "in two hours" may be tomorrow
                else:
                    value = form.read(said[i], background)
                if value is None:
                    missing.append(args[i][0].slot.removesuffix(DAY))
                else:
                    own = forms[i].write(value)
                    new[i] = replace(new[i], kind=own.kind, name=own.name)
            return new

        return map_args(program, change)


def _parsed(form: Form, leaf: Term) -> Any:
    return form.parse(leaf)


def _start(form: Form, holder: Term) -> Any:
    start = keywords(holder).get(form.after or "") if isinstance(form, Clock) else None
    return start and form.parse(start)


def _span_of(leaf: Term, sentence: Sentence) -> Span | None:
    """The words that a parsed value was copied from. A code only stands on a word."""
    if leaf.anchor is None:
        return None
    span = sentence.covering(Anchor(*(char - sentence.offset for char in leaf.anchor[:2])))
    copied = span and match_key(sentence.surface(span)) == match_key(leaf.name)
    return span if copied or leaf.kind is Kind.NUMBER else None


def _habit(form: Form) -> Any:
    """What the slots of one application tend to share."""
    if isinstance(form, Day):
        return form.prefer, form.skips_today, form.nearest, form.end == "only"
    return form.first_hour if isinstance(form, Clock) else None


def _marks(uses: Sequence[Use], declared: bool) -> dict[Form, float]:
    """The forms that are better for a place than to keep the words, and how much each explains."""
    uses = [use for use in uses if use.leaf.kind is not Kind.SYMBOL]
    written = Counter(form for use in uses[: RESOLVING.rows] for form in possible_forms(use.leaf))
    least = RESOLVING.written * len(uses[: RESOLVING.rows])
    if not (forms := [form for form, count in written.items() if count >= least]):
        return {}
    spelled = [use for use in uses if spelled_spans(use.leaf, use.sentence)]
    others = [use for use in uses if not spelled_spans(use.leaf, use.sentence)]
    if not others and not declared and not any(use.sentence.background.logged for use in uses):
        return {}
    marks: dict[Form, float] = {}
    for form in forms:
        most = RESOLVING.rows // (4 if isinstance(form, Amount) else 1)
        if _is_better(form, spelled[:most], others[:most]):
            marks |= {own: _mark(own, spelled[:most] + others[:most]) for own in form.variants()}
    return marks


def _is_better(form: Form, spelled: list[Use], others: list[Use]) -> bool:
    """Than to keep the words. A date always is, since no date may be learned by heart."""
    if isinstance(form, Day):
        return True
    logged = any(use.sentence.background.logged for use in (*spelled, *others))
    gained = sum(_words(form, use) is not None for use in others)
    if isinstance(form, Clock):
        in_datetime = any(f"{use.leaf.keyword}{DAY}" in keywords(use.holder) for use in others)
        return logged or in_datetime or 2 * gained >= len(others)
    if gained < RESOLVING.gain and not (logged and form.type == "duration"):
        return False
    found = [_words(form, use) for use in spelled]
    if found.count(None) > (1 - RESOLVING.written) * len(found):
        return False
    with_unit = form.type == "duration" and sum(bool(form.with_unit(own or "")) for own in found)
    return gained >= RESOLVING.gain or 2 * with_unit > len(found)


def _words(form: Form, use: Use) -> str | None:
    """Those that give the value, apart from the words of the call's other values."""
    others = (
        spelled_spans(own, use.sentence)
        for own in use.holder.args
        if own.is_leaf and own is not use.leaf
    )
    taken = {word for spans in others if len(spans) == 1 for word in words_of(spans[0])}
    value = form.parse(use.leaf)
    span = None if value is None else use.wording.find(form, value, taken)
    return span and use.sentence.surface(span)


def _mark(form: Form, uses: Sequence[Use]) -> float:
    """How many values it gives. A slot's other times are a hint at what a bare hour means."""
    if not isinstance(form, Clock):
        return sum(_words(form, use) is not None for use in uses)
    mark = 0.0
    for use in uses:
        if (value := form.parse(use.leaf)) and (value.hour - form.first_hour) % 24 < 12:
            bare = len(form.readings(_words(form, use) or "", use.sentence.background)) > 1
            mark += 1.0 if bare else RESOLVING.other_times
    return mark


def _start_of(form: Clock, uses: Sequence[Use]) -> str | None:
    """The keyword of a time that is earlier in every row that has this one."""
    earlier: dict[str, int] = defaultdict(int)
    for use in uses:
        for key, arg in keywords(use.holder).items():
            own, other = form.parse(use.leaf), form.parse(arg)
            earlier[key] += bool(own and other and other < own)
    best = max(earlier, key=earlier.__getitem__, default=None)
    return best if best and earlier[best] >= max(2, RESOLVING.written * len(uses)) else None
