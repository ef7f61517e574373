"""What the training rows show about the values of each slot."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from ....grammar import Param
from ....program import Kind, Term
from ....text import (
    Sentence,
    Spacing,
    Span,
    Spelling,
    Wholes,
    hashed,
    learn_spellings,
    match_key,
    read_number,
    straighten,
)
from ....text.wholes import KINDS
from ...settings import LEARNING
from ..settings import VALUES
from .cues import Cues, Use
from .gold import GoldNode, keep_apart
from .idioms import public_slot
from .periods import holds_periods
from .rules import Rules

_TEXTS = frozenset([Kind.STRING, Kind.SYMBOL])

MISSING = Term(Kind.SYMBOL, "\0")
"""The code for a value that the program needs, and that the sentence does not give."""


@dataclass(kw_only=True)
class Slot:
    """How the values of one slot come from the text.

    with_capitals: The spelling for words that have capitals, if those are spelled otherwise.
    copies: Whether a value may be spelled from any words.
    shared: Whether its words may belong to another value as well.
    codes: The values that are chosen, not read: those that a training sentence did not spell.
    seen: How often each phrase was one of its values, by hash.
    exceptions: The values that the spelling gets wrong, by the hash of their phrase.
    capitals: Where each phrase has its capitals, by its hash, if the rows are not in lower case.
    marks: The characters other than letters and digits that its symbols have.
    final_marks: For each mark that rows end with right after its value, whether that keeps it.
    cues: For some of its codes, by their place, the hashes of words of which they need one.
    cuts: The kinds of whole that its values do cut apart.
    periods: Whether its values are whole periods of time.
    """

    spelling: Spelling = field(default_factory=Spelling)
    with_capitals: Spelling | None = None
    copies: bool = True
    shared: bool = False
    codes: list[Term] = field(default_factory=list)
    seen: dict[str, int] = field(default_factory=dict)
    exceptions: dict[str, str] = field(default_factory=dict)
    capitals: dict[str, list[int]] = field(default_factory=dict)
    marks: str = ""
    final_marks: dict[str, bool] = field(default_factory=dict)
    cues: dict[str, list[str]] = field(default_factory=dict)
    cuts: list[str] = field(default_factory=list)
    periods: bool = False

    def spelling_for(self, text: str) -> Spelling:
        return self.with_capitals if self.with_capitals and not text.islower() else self.spelling

    def keeps(self, mark: str) -> bool:
        """A full stop is habit. Another mark that no row shows goes as all the others do."""
        others = bool(self.final_marks) and all(self.final_marks.values())
        return self.final_marks.get(mark, others and mark not in ".。")


@dataclass
class Slots:
    """The slots in the order of ``Rules.slots``, and what holds for all of them.

    quoted: Whether a value of some shape is a string, where it could as well be a symbol.
    """

    by_name: dict[str, Slot]
    spacing: Spacing
    curly_quotes: bool
    quoted: dict[str, bool] = field(default_factory=dict)

    @cached_property
    def code_offsets(self) -> list[int]:
        """Where each slot's codes begin among all codes, and lastly their number."""
        return list(accumulate((len(slot.codes) for slot in self.by_name.values()), initial=0))

    @cached_property
    def seen_in(self) -> dict[str, np.ndarray]:
        """For the hash of a phrase, the numbers of the slots that have had it."""
        found = defaultdict(list)
        for index, slot in enumerate(self.by_name.values()):
            for code in slot.seen:
                found[code].append(index)
        return {code: np.array(own) for code, own in found.items()}

    @cached_property
    def surprises(self) -> dict[str, float]:
        """For each slot, that of a new phrase, by the share of those that it had only once."""
        counts = ((name, list(slot.seen.values())) for name, slot in self.by_name.items())
        return {name: math.log((sum(own) + 1) / (own.count(1) + 1)) for name, own in counts}

    def to_dict(self) -> dict[str, Any]:
        slots = {
            name: vars(slot)
            | {
                "spelling": vars(slot.spelling),
                "with_capitals": slot.with_capitals and vars(slot.with_capitals),
                "codes": [[c.kind.value, c.name] for c in slot.codes],
            }
            for name, slot in self.by_name.items()
        }
        return {
            "by_name": slots,
            "spacing": self.spacing.splits,
            "curly_quotes": self.curly_quotes,
            "quoted": self.quoted,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], rules: Rules) -> Slots:
        slots = {}
        for name in rules.slots:
            fields = dict(data["by_name"][name])
            fields["spelling"] = Spelling(**fields["spelling"])
            if fields.get("with_capitals"):
                fields["with_capitals"] = Spelling(**fields["with_capitals"])
            fields["codes"] = [Term(Kind(kind), code) for kind, code in fields["codes"]]
            slots[name] = Slot(**fields)
        return cls(slots, Spacing(data["spacing"]), data["curly_quotes"], data["quoted"])

    def read(self, name: str, literal: Param, sentence: Sentence, span: Span) -> Term:
        """The value of a span that ``SlotTable.readable`` allows."""
        slot, text = self.by_name[name], sentence.surface(span)
        digits, key = read_number(text, sentence.lang), match_key(text)
        if literal.kinds <= {Kind.NUMBER}:
            digits = digits or sentence.labelled_numbers.get(span)
        if digits is not None and literal.admits(Term(Kind.NUMBER, digits)):
            return Term(Kind.NUMBER, digits)
        listed = [value for value in literal.values if match_key(value.name) == key]
        if listed:
            return next((value for value in listed if value.name == text), listed[0])
        if digits is not None and slot.spelling.digits:
            return self._text(digits, literal.kinds)
        if exception := slot.exceptions.get(hashed(key)):
            return self._text(exception, literal.kinds)
        typed = sentence.surface(span, as_typed=True)
        if (sentence.typed or sentence.text).islower() and (own := slot.capitals.get(hashed(text))):
            text = typed = "".join(c.upper() if i in own else c for i, c in enumerate(text))
        spelling = slot.spelling_for(text)
        if spelling.case != "keep":  # capitals beside digits are part of an identifier
            words = zip(text.split(" "), typed.split(" "), strict=True)
            typed = " ".join(own if any(map(str.isdigit, own)) else low for low, own in words)
        marks = sentence.final_marks(span) if Kind.STRING in literal.kinds else ""
        value = spelling(self._prepare(typed + marks * slot.keeps(marks[:1])))
        return self._text(value, literal.kinds)

    def _text(self, value: str, kinds: Collection[Kind]) -> Term:
        """A string or a symbol. Where both may stand, it is quoted as the rows would have it."""
        quoted = Kind.STRING in kinds or Kind.SYMBOL not in kinds
        if quoted and Kind.SYMBOL in kinds:
            quoted = next((self.quoted[own] for own in _shapes(value) if own in self.quoted), True)
        return Term(Kind.STRING if quoted else Kind.SYMBOL, value)

    def from_entry(self, name: str, literal: Param, phrase: str, value: str) -> Term:
        """The value of a catalog entry, in the kind of literal that the parameter has."""
        kinds = literal.kinds | {listed.kind for listed in literal.values}
        spelling = self.by_name[name].spelling_for(phrase)
        if not value:
            verbatim = spelling.joiner == " " and Kind.STRING in kinds
            value = phrase if verbatim else spelling(phrase)
        if Kind.NUMBER in kinds and (digits := read_number(value, "en")) is not None:
            return Term(Kind.NUMBER, digits)
        fallback = self._text(value, literal.kinds - {Kind.NUMBER} or kinds)
        return next((listed for listed in literal.values if listed.name == value), fallback)

    def settle(self, nodes: Sequence[GoldNode]) -> None:
        """Keep the spans of gold values apart. A value left without words becomes a code."""
        exclusive = [
            n for n in nodes if n.tag.slot is not None and not self.by_name[n.tag.slot].shared
        ]
        for node in keep_apart(exclusive):
            node.spans = []

    def _prepare(self, text: str) -> str:
        return self.spacing(text if self.curly_quotes else straighten(text))


def learn_slots(rules: Rules, rows: Sequence[tuple[Sentence, list[GoldNode]]]) -> Slots:
    """Learn from gold trees, and settle their spans."""
    uses: dict[str, list[Use]] = defaultdict(list)
    crowded: Counter[str | None] = Counter()
    for sentence, nodes in rows:
        crowded.update(node.tag.slot for node in keep_apart([replace(node) for node in nodes]))
        for node in nodes:
            if node.tag.slot is not None and node.value is not None:
                uses[node.tag.slot].append((sentence, node, node.value))
    curly = any(straighten(v.name) != v.name for found in uses.values() for _, _, v in found)
    by_name = {
        name: Slot(shared=crowded[name] > VALUES.shared * len(uses[name])) for name in rules.slots
    }
    either = [n for n in uses if any(p.kinds >= _TEXTS for p in rules.literal_params(n))]
    quoted = _learn_quoting(value for name in either for _, _, value in uses[name])
    slots = Slots(by_name, Spacing(), curly, quoted)
    for _, nodes in rows:
        slots.settle(nodes)
    copied = {name: _copied(uses[name]) for name in rules.slots}
    slots.spacing = Spacing.learn(pair for pairs in copied.values() for pair in pairs)
    copied = {name: [(slots._prepare(t), v) for t, v in pairs] for name, pairs in copied.items()}
    in_lower_case = sum(sentence.text.islower() for sentence, _ in rows) / len(rows)
    for name, spelling in learn_spellings(copied).items():
        slot, found = by_name[name], uses[name]
        in_digits = any(
            value.name == sentence.numbers.get(span) != sentence.surface(span)
            for sentence, node, value in found
            if value.kind is not Kind.NUMBER and value.name.isdigit()
            for span in node.spans[:1]
        )
        spelling, slot.with_capitals = _by_capitals(copied[name], spelling)
        slot.spelling = replace(spelling, digits=in_digits)
        anywhere = any(copied[own] for own in rules.public_slots[public_slot(name)])
        slot.copies = anywhere or in_digits or len(found) < LEARNING.evidence
        slot.exceptions = _exceptions(copied[name], slot)
        slot.seen = dict(Counter(hashed(k) for s, n, _ in found for k in phrase_keys(s, n)))
        slot.capitals = _capitals(copied[name]) if in_lower_case < VALUES.lower_rows else {}
        slot.final_marks = _final_marks(found)
        slot.cuts, slot.periods = _cuts(found), holds_periods(found)
        listed = [value for param in rules.literal_params(name) for value in param.values]
        codes = listed + [
            Term(value.kind, value.name) for _, node, value in found if not node.spans
        ]
        cues = Cues(found)
        if any(node.needed and node.spans for _, node, _ in found) and not cues.unsaid:
            codes.append(MISSING)
        slot.codes = list(dict.fromkeys(codes))
        needs = (None if code in listed else cues.needed_for(code) for code in slot.codes)
        slot.cues = {str(i): words for i, words in enumerate(needs) if words is not None}
        symbols = "".join(value.name for _, _, value in found if value.kind is Kind.SYMBOL)
        slot.marks = "".join(sorted(set(re.findall(r"[^\w\s]", symbols)) | set("_")))
    return slots


def phrase_keys(sentence: Sentence, node: GoldNode) -> list[str]:
    """The match key of the phrase that a gold value is read from, if there is one."""
    return [match_key(sentence.surface(span)) for span in node.spans[:1]]


def _shapes(value: str) -> list[str]:
    """What may decide whether a value needs quotes, the most exact first."""
    marks = "".join(sorted(set(re.findall(r"\W", value))))
    first = "0" if value[:1].isdigit() else "A" if value[:1].isupper() else "a"
    return [first + marks, marks] if first != "0" else [first + marks]


def _learn_quoting(values: Iterable[Term]) -> dict[str, bool]:
    votes: Counter[str] = Counter()
    for value in {value for value in values if value.kind in _TEXTS}:
        votes.update(dict.fromkeys(_shapes(value.name), 1 if value.kind is Kind.STRING else -1))
    return {shape: vote >= 0 for shape, vote in sorted(votes.items())}


def _cuts(uses: list[Use]) -> list[str]:
    counts: Counter[str] = Counter()
    for sentence, node, _ in uses:
        if node.spans and (wholes := Wholes(sentence)):
            counts.update(k for k in KINDS if all(wholes.mend(s, [k]) != s for s in node.spans))
    return sorted(kind for kind, count in counts.items() if count > VALUES.cuts * len(uses))


def _final_marks(uses: list[Use]) -> dict[str, bool]:
    votes: Counter[str] = Counter()
    for sentence, node, _ in uses:
        for first, last in node.spans[-1:]:
            if marks := sentence.final_marks((first, last)):
                votes[marks[0]] -= 1
            elif last > first and (marks := sentence.final_marks((first, last - 1))):
                votes[marks[0]] += 1
    return {mark: vote > 0 for mark, vote in sorted(votes.items())}


def _copied(uses: list[Use]) -> list[tuple[str, str]]:
    """The (words, value) pairs in which the words spell the value."""
    pairs = []
    for sentence, node, value in uses:
        texts = map(sentence.surface, node.spans if value.kind is not Kind.NUMBER else ())
        spelled = [text for text in texts if match_key(text) == match_key(value.name)]
        if spelled:
            pairs.append((value.name if value.name in spelled else spelled[0], value.name))
    return pairs


def _by_capitals(pairs: list[tuple[str, str]], both: Spelling) -> tuple[Spelling, Spelling | None]:
    """A slot may hold names as they are typed, and other words as ``post_office``."""
    parts = {
        own: [p for p in set(pairs) if p[0].islower() == (own == "lower")]
        for own in ("lower", "other")
    }
    learned = learn_spellings(parts)
    gain = sum((learned[own](t) == v) - (both(t) == v) for own in parts for t, v in parts[own])
    return (learned["lower"], learned["other"]) if gain >= LEARNING.evidence else (both, None)


def _capitals(pairs: list[tuple[str, str]]) -> dict[str, list[int]]:
    """Of the phrases that are always typed in one way."""
    ways = Counter(text.lower() for text in {text for text, _ in pairs})
    return {
        hashed(text.lower()): [i for i, char in enumerate(text) if char.isupper()]
        for text, _ in pairs
        if ways[text.lower()] == 1 and text != text.lower()
    }


def _exceptions(pairs: list[tuple[str, str]], slot: Slot) -> dict[str, str]:
    """The phrases for which one fixed value is right more often than the spelling is."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    right: Counter[str] = Counter()
    for text, value in pairs:
        values[match_key(text)][value] += 1
        right[match_key(text)] += slot.spelling_for(text)(text) == value
    commonest = {key: counts.most_common(1)[0] for key, counts in values.items()}
    return {hashed(key): value for key, (value, n) in commonest.items() if n > right[key]}
