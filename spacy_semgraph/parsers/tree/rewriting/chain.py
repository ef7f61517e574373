"""The changes in their order: datetimes, defaults, follow-ups, resolved values."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from ....errors import UnsaidError
from ....grammar import Grammar
from ....notations.cursor import commands_of, program_of
from ....program import Kind, Term
from ....text import Sentence, Span
from ..learned.gold import spelled_spans, words_of
from ..settings import RESOLVING
from . import follow_ups
from .defaults import Defaults, fill, learn_defaults
from .follow_ups import DROPPED, EDIT, FollowUps
from .formats import declared_formats, standard_forms
from .forms import read_form, write_form
from .moments import Layout, Moments
from .places import Place, keywords, leaves, places_of
from .resolved import Resolved, Use
from .wording import Wording

Rows = Sequence[tuple[Sentence, Term]]


class Restored(NamedTuple):
    """A parse as the user gets it.

    program: None if it edits a call that is not there, or that it does not fit.
    missing: The slots of the values that cannot be resolved.
    words: Those that its resolved values are read from.
    """

    program: Term | None
    missing: tuple[str, ...] = ()
    words: frozenset[int] = frozenset()


class _Old(NamedTuple):
    """What a call does with the unsaid arguments of the one before it."""

    kept: bool
    lost: list[str]


@dataclass(frozen=True, kw_only=True)
class Chain:
    """It is false if it changes nothing, as for most files of pairs."""

    moments: Moments = field(default_factory=Moments)
    defaults: Defaults = field(default_factory=dict)
    follow_ups: FollowUps = field(default_factory=FollowUps)
    resolved: Resolved = field(default_factory=Resolved)

    def __bool__(self) -> bool:
        return bool(self.defaults or self.follow_ups.cues or self.resolved.forms)

    @classmethod
    def learn(cls, rows: Rows, grammar: Grammar | None) -> Chain:
        """grammar: The user's own, if they gave one."""
        formats = declared_formats(grammar, (program for _, program in rows))
        moments = Moments.learn(
            ((own.text, own.background, program) for own, program in rows),
            [place for place, name in formats.items() if name == "date-time"],
        )
        zoned = any(layout.zone for layout in moments.layouts.values())
        chains = [
            cls._learn(rows, grammar, own, formats)
            for own in [moments, moments.unzoned()][: 1 + zoned]
        ]
        return max(chains, key=lambda own: own._count_worded(rows)) if zoned else chains[0]

    @classmethod
    def _learn(
        cls, rows: Rows, grammar: Grammar | None, moments: Moments, formats: Mapping[Place, str]
    ) -> Chain:
        chain = cls(moments=moments)
        split = [(own, *chain._split(own, program)) for own, program in rows]
        defaults = learn_defaults(((own, program) for own, program, _ in split), grammar)
        uses: dict[Place, list[Use]] = defaultdict(list)
        for sentence, program, previous in split:
            wording, quiet = Wording(sentence), _quiet(program, previous, defaults)
            for place, leaf, holder in leaves(program):
                if id(leaf) not in quiet or spelled_spans(leaf, sentence):
                    uses[place].append(Use(wording, sentence, leaf, holder))
        resolved = Resolved.learn(uses, standard_forms(formats, moments))
        chain = replace(chain, defaults=defaults, resolved=resolved)
        if not any(previous for *_, previous in split):
            return chain
        found = FollowUps(cues=FollowUps.learn_cues(rows) or {"": []})
        votes: Counter[bool] = Counter()
        turns = []
        for sentence, program, previous in split:
            if last := follow_ups.call_before(program, previous):
                old = chain._old(program, last, chain._said(sentence, program, previous)[1])
                turns.append((sentence, program.name, old.kept))
                votes[old.kept] += found.names(sentence, program.name) and any(old)
        found = replace(found, keeps=votes[True] > RESOLVING.always * max(votes.total(), 3))
        edited: dict[str, set[str]] = {own[1]: set() for own in turns if found.is_edit(*own)}
        for _, program, _ in split:
            for call in commands_of(program):
                edited.get(call.name, set()).update(keywords(call))
        listed = {name: sorted(keys) for name, keys in edited.items()}
        return replace(chain, follow_ups=replace(found, edited=listed))

    def _count_worded(self, rows: Rows) -> int:
        return sum(len(self._said(own, *self._split(own, program))[0]) for own, program in rows)

    def _split(self, sentence: Sentence, program: Term) -> tuple[Term, Term | None]:
        """The program and the one before it, with their datetimes in two parts."""
        return self.moments.split(program, sentence.background), self._previous(sentence)

    def _previous(self, sentence: Sentence) -> Term | None:
        background = sentence.background
        return background.previous and self.moments.split(background.previous, background)

    def _said(
        self, sentence: Sentence, program: Term, previous: Term | None
    ) -> tuple[dict[int, Span], set[int]]:
        """The words of the resolved values, and all the values that have words. Both by id."""
        quiet = _quiet(program, previous, self.defaults)
        spans = self.resolved.find(sentence, program, quiet)
        said, taken = set(spans), {word for span in spans.values() for word in words_of(span)}
        for _, leaf, _ in sorted(leaves(program), key=lambda own: id(own[1]) in quiet):
            for span in [] if id(leaf) in spans else spelled_spans(leaf, sentence):
                # An old 1 is not said again in "another one".
                by_chance = id(leaf) in quiet and leaf.name == "1" != sentence.surface(span)
                if taken.isdisjoint(words_of(span)) and not by_chance:
                    said.add(id(leaf))
                    taken.update(words_of(span))
                    break
        return spans, said

    def _is_default(self, call: Term, arg: Term) -> bool:
        return self.defaults.get(call.name, {}).get(arg.keyword or "") == arg

    def _old(self, call: Term, last: Term, said: set[int]) -> _Old:
        unsaid = {key: arg for key, arg in keywords(call).items() if not _has_words(arg, said)}
        old = {key: arg for key, arg in keywords(last).items() if not self._is_default(last, arg)}
        reset = {key for key, arg in unsaid.items() if self._is_default(call, arg)}
        lost = [key for key in old if key in reset or key not in keywords(call)]
        return _Old(any(unsaid.get(key) == arg for key, arg in old.items()), lost)

    def forward(self, sentence: Sentence, program: Term) -> Term:
        """What the network is to learn for a row. Raises UnsaidError."""
        if not self:
            return program
        program, previous = self._split(sentence, program)
        spans, said = self._said(sentence, program, previous)
        last = follow_ups.call_before(program, previous)
        old = last and self._old(program, last, said)
        edits = old and self.follow_ups.is_edit(sentence, program.name, old.kept)
        same = keywords(last) if last and edits else {}

        def rewrite(place: Place, term: Term, holder: Term) -> Term:
            if term.is_leaf:
                return self.resolved.to_words(sentence, place, term, holder, spans.get(id(term)))
            return term.with_args([rewrite(*own, term) for own in places_of(term, place)])

        def arguments(call: Term) -> Iterator[Term]:
            for place, arg in places_of(call):
                if _has_words(arg, said) or arg.keyword is None:
                    yield rewrite(place, arg, call)
                elif not self._is_default(call, arg) and same.get(arg.keyword) != arg:
                    yield follow_ups.copy_of(arg, previous) or rewrite(place, arg, call)

        calls = [call.with_args(list(arguments(call))) for call in commands_of(program)]
        if not (old and edits):
            return program_of(calls)
        dropped = tuple(replace(DROPPED, keyword=key) for key in old.lost)
        return Term(Kind.CALL, EDIT, calls[0].args + dropped)

    def learnable(self, rows: Rows) -> Iterator[tuple[Sentence, Term]]:
        for sentence, program in rows:
            with suppress(UnsaidError):
                yield sentence, self.forward(sentence, program)

    def backward(self, sentence: Sentence, program: Term) -> Restored:
        """The whole call for what the network gave."""
        if not self:
            return Restored(program)
        previous, calls, old = self._previous(sentence), [], set[int]()
        for call in commands_of(program):
            if (
                whole := follow_ups.apply(call, previous, self.follow_ups, call is program)
            ) is None:
                return Restored(None)
            calls.append(fill(whole[0], self.defaults))
            kept = (*whole[1], *calls[-1].args[len(whole[0].args) :])
            old.update(id(part) for arg in kept for part in arg.walk())
        missing: list[str] = []
        words: set[int] = set()
        program = program.with_args(calls) if len(calls) > 1 else calls[0]
        program = self.resolved.from_words(sentence, program, old, missing, words)
        if not missing:
            program = self.moments.join(program, sentence.background, missing)
        return Restored(program, tuple(dict.fromkeys(missing)), frozenset(words))

    def is_fragment(self, sentence: Sentence) -> bool:
        """Whether a follow-up would ask for nothing without the call before it."""
        last = sentence.background.last_call
        return last is not None and not self.follow_ups.names(sentence, last.name)

    def to_dict(self) -> dict[str, Any]:
        return {
            "moments": dict(self.moments.layouts),
            "defaults": {
                name: {key: [value.kind.value, value.name] for key, value in own.items()}
                for name, own in self.defaults.items()
            },
            "follow_ups": asdict(self.follow_ups),
            "forms": {place: write_form(form) for place, form in self.resolved.forms.items()},
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Chain:
        return cls(
            moments=Moments({place: Layout(*own) for place, own in data["moments"].items()}),
            defaults={
                name: {
                    key: Term(Kind(kind), text, keyword=key) for key, (kind, text) in own.items()
                }
                for name, own in data["defaults"].items()
            },
            follow_ups=FollowUps(**data["follow_ups"]),
            resolved=Resolved({place: read_form(own) for place, own in data["forms"].items()}),
        )


def _has_words(arg: Term, said: set[int]) -> bool:
    return any(id(part) in said for part in arg.walk())


def _quiet(program: Term, previous: Term | None, defaults: Defaults) -> set[int]:
    """The ids of the values that need no words: defaults, and those that the call before has."""
    return {
        id(part)
        for call in commands_of(program)
        for key, arg in keywords(call).items()
        if defaults.get(call.name, {}).get(key) == arg
        or (previous and keywords(commands_of(previous)[-1]).get(key) == arg)
        for part in arg.walk()
    }
