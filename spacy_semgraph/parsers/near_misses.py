"""Make requests to refuse from the training rows: each is like a row, and has no program."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ..program import Kind, Node
from ..semgraph import SemGraph
from ..text import Background, Sentence, Word, hashed, match_key, word_lists
from ..text.wordings import wordings
from .commands import find_command, frame_of
from .patterns import Filler, joined
from .settings import REFUSING


class Refused(NamedTuple):
    """A sentence that has no program. blamed: The words that make it so, if they are known."""

    sentence: Sentence
    blamed: Sequence[int] = ()


class _Row(NamedTuple):
    """A row that has a program.

    concepts: From the top down, each with what it takes here.
    in_values: For each word of a value, the value's place in the program.
    """

    sentence: Sentence
    concepts: dict[str, set[str]]
    in_values: dict[int, str]


_NEGATION = "<not>"  # stands for any
_Made = tuple[list[Word], Collection[int]] | None


class NearMisses:
    """Each kind is made only where the rows do not contradict it.

    joins: Whether a program may hold several requests.
    """

    def __init__(self, filler: Filler, joins: bool) -> None:
        self._filler, self._joins = filler, joins
        self._known, self._random = filler.known_words, filler.random
        self._rows: list[_Row] = []
        self._texts: set[str] = set()
        self._chats: list[Background] = []
        self._replies: list[Sentence] = []
        self._pairs: set[tuple[str, str]] = set()
        self._uses: Counter[str] = Counter()
        self._shapes: dict[str, set[str]] = defaultdict(set)
        self._joined_by: dict[str, set[str]] = defaultdict(set)
        self._with_word: dict[str, Counter[str]] = defaultdict(Counter)
        self._operators: set[str] = set()
        self._lengths: dict[str, list[int]] = defaultdict(list)
        self._kinds: list[Callable[[_Row], _Made]] = [
            *(self._negated, self._question, self._two_requests, self._other_verb),
            *[self._with_clause, self._opposite, self._other_word, self._misplaced_word] * 2,
        ]

    def count(self, sentence: Sentence, gold: SemGraph, drawn_on: bool = True) -> None:
        """Take note of a row that has a program. drawn_on: Whether to make any from it."""
        if sentence.text in self._texts or len(self._texts) >= REFUSING.rows:
            return
        self._count_chat(sentence, gold)
        self._texts.add(sentence.text)
        self._filler.count(sentence)
        self._pairs.update(pairwise(["", *sentence.keys]))
        nodes, labels = gold.nodes, {edge.child: edge.label for edge in gold.edges}
        calls = {i for i, n in enumerate(nodes) if n.kind is Kind.CALL or n.literal is None}
        below = {i: [nodes[e.child].concept for e in gold.edges if e.head == i] for i in calls}
        concepts = {nodes[i].concept: _shape(nodes[i], below[i]) for i in sorted(calls)}
        self._uses.update(concepts.keys())
        for index in calls:
            name = nodes[index].concept
            self._shapes[name] |= _shape(nodes[index], below[index])
            for child in below[index] if len(below[index]) > 1 else ():
                self._joined_by[child].add(name)
        self._operators.update(
            nodes[e.head].concept for e in gold.edges if nodes[e.child].kind is Kind.CALL
        )
        in_values = {i: "" for i, code in enumerate(sentence.hashes) if code not in self._known}
        for index, node in enumerate(nodes):
            place = f"{node.concept} {labels.get(index)}"
            for first, last in sentence.trimmed_spans(match_key(node.literal or ""))[:1]:
                in_values |= dict.fromkeys(range(first, last + 1), place)
                self._lengths[place].append(last + 1 - first)
        lists = word_lists(sentence.lang)
        for key in {key for i, key in enumerate(sentence.keys) if i not in in_values}:
            if key.isalpha() and key not in lists.stop_words:
                self._with_word[key].update(["", *concepts])
        if not set(lists.negations).isdisjoint(sentence.keys):
            self._with_word[_NEGATION].update(["", *concepts])
        if drawn_on and not sentence.background.follows:
            self._rows.append(_Row(sentence, concepts, in_values))

    def _count_chat(self, sentence: Sentence, gold: SemGraph) -> None:
        """A reply is not enough without the earlier words, if those hold a value."""
        background, start = sentence.background, -sentence.offset
        if background.words:
            self._chats.append(background)
        reply = Sentence.of_words(
            (
                w
                for w, own in zip(sentence.spaced_words, sentence.places, strict=True)
                if own[0] >= start
            ),
            sentence.lang,
        )
        keys = (match_key(node.literal or "") for node in gold.nodes) if start > 0 else ()
        if reply and any(sentence.find(key) and not reply.find(key) for key in keys):
            self._replies.append(replace(reply, background=background))

    def in_other_chat(self, sentence: Sentence, function: str | None) -> Sentence:
        """Now and then, as if it followed other words. A new request is the same after any.

        function: The one that it calls. After a call of that, it might be a follow-up.
        """
        own = sentence.background
        if not self._chats or self._random.random() >= REFUSING.other_chat:
            return sentence
        if own.follows:
            return replace(sentence, background=replace(own, asked=""))
        other = self._random.choice(self._chats)
        same = other.last_call is not None and other.last_call.name == function
        return sentence if same else replace(sentence, background=other)

    @property
    def _is_open(self) -> bool:
        """Whether new concepts keep turning up, as they do where any sentence has a program."""
        return sum(n == 1 for n in self._uses.values()) > REFUSING.open * max(100, len(self._texts))

    def make(self, count: int) -> list[Refused]:
        """So many, or fewer where few can be made."""
        found: list[Refused] = []
        if count and self._random.random() * len(self._texts) < 10 * len(self._replies):
            found.append(Refused(self._random.choice(self._replies)))
        for _ in range(0 if self._is_open or not self._rows else REFUSING.tries * count):
            if len(found) >= count:
                break
            row = self._random.choice(self._rows)
            if made := self._random.choice(self._kinds)(row):
                sentence = Sentence.of_words(made[0], row.sentence.lang)
                if sentence.text not in self._texts:
                    sentence = replace(sentence, background=row.sentence.background)
                    found.append(Refused(sentence, sorted(made[1])))
        return found

    def _around(self, before: str, words: list[Word], after: str, lang: str) -> _Made:
        first, last = (self._filler.fill(part, lang) for part in (before, after))
        start = len(first) + len(words)
        blamed = [*range(len(first)), *range(start, start + len(last))]
        return (joined(first, words, last), blamed) if blamed else None

    def _wrapped(self, row: _Row, patterns: Sequence[str]) -> _Made:
        """A command within a pattern, unless some row begins as that would."""
        if not patterns or not (command := find_command(row.sentence, row.in_values)):
            return None
        before, verb, after = frame_of(self._random.choice(patterns), command.verb)
        words = [(verb, command.words[0][1])] * bool(verb) + command.words[1:]
        opening = [*before.lower().split(), *(word for word, _ in words[:1])][:4]
        if not words or (before and set(pairwise(["", *opening])) <= self._pairs):
            return None
        return self._around(before, words, after, row.sentence.lang)

    def _negated(self, row: _Row) -> _Made:
        lang, words = row.sentence.lang, row.sentence.spaced_words
        negations = word_lists(lang).negations
        implied = self._concepts_of(_NEGATION)
        if not negations or implied & self._operators or set(negations) & set(row.sentence.keys):
            return None
        if wordings(lang).negated:
            return self._wrapped(row, wordings(lang).negated)
        word, at = next(iter(negations)), self._random.randint(0, len(words))
        if hashed(word) in self._known or {at - 1, at} <= row.in_values.keys():
            return None
        return joined(words[:at], [(word, True)], words[at:]), [at]

    def _question(self, row: _Row) -> _Made:
        return self._wrapped(row, wordings(row.sentence.lang).questions)

    def _has_free_text(self, row: _Row, word: int) -> bool:
        """Whether a word is in a value that more words could belong to."""
        lengths = self._lengths.get(row.in_values.get(word, ""), [0])
        return sum(n > 2 for n in lengths) > REFUSING.long_values * len(lengths)

    def _with_clause(self, row: _Row) -> _Made:
        sentence, clauses = row.sentence, wordings(row.sentence.lang).clauses
        if not clauses or any(self._has_free_text(row, at) for at in (0, len(sentence) - 1)):
            return None
        words, telling = sentence.spaced_words, list(self._telling(row))
        if telling and self._random.random() < REFUSING.adjectives:
            at, added = self._random.choice(telling), self._filler.fill("{adjective}", "en")
            return (joined(words[:at], added, words[at:]), [at]) if added else None
        before, after = self._random.choice(clauses).split("{}")
        return self._around(before, words, after, sentence.lang)

    def _concepts_of(self, word: str) -> set[str]:
        """Those that are much likelier where the word is."""
        counts, n_rows = self._with_word.get(word) or Counter(), len(self._texts)
        least = max(2, REFUSING.telling * counts[""])
        return {
            name
            for name, count in counts.items()
            if name
            and count >= least
            and count / counts[""] >= min(0.9, REFUSING.lift * self._uses[name] / n_rows)
        }

    def _telling(self, row: _Row) -> dict[int, set[str]]:
        """The words that seem to say some of the row's concepts, with those."""
        keys = enumerate(row.sentence.keys)
        found = {i: self._concepts_of(key) & row.concepts.keys() for i, key in keys}
        apart = [True, *row.sentence.spaces]
        return {i: own for i, own in found.items() if own and apart[i] and i not in row.in_values}

    def _other_word(self, row: _Row) -> _Made:
        """All the words that say one concept give way, or the rest would still say it."""
        if not (telling := self._telling(row)):
            return None
        chosen, words = telling[self._random.choice(list(telling))], row.sentence.spaced_words
        blamed = [i for i, own in telling.items() if own == chosen]
        for i in blamed:
            old, lang = row.sentence.keys[i], row.sentence.lang
            kind = "verbed" if old.endswith("ed") else self._random.choice(["noun", "adjective"])
            if not (new := self._filler.foreign(kind if i else "verb", lang)):
                return None
            words[i] = new + "s" * (kind == "noun" and old.endswith("s")), words[i][1]
        return words, blamed

    def _misplaced_word(self, row: _Row) -> _Made:
        """A known word with the same ending, whose concepts could not take the same arguments."""
        telling = self._telling(row)
        if not (
            places := [
                i for i, own in telling.items() if sum(own <= o for o in telling.values()) == 1
            ]
        ):
            return None
        at, keys, words = self._random.choice(places), row.sentence.keys, row.sentence.spaced_words
        taken = set().union(*(row.concepts[name] for name in telling[at]))
        others = [
            word
            for word in self._with_word
            if word[-2:] == keys[at][-2:]
            and word not in keys
            and ((keys[at - 1 : at] or [""])[0], word) not in self._pairs
            if (own := self._concepts_of(word))
            and all(taken.isdisjoint(self._shapes[n]) for n in own)
        ]
        if not others:
            return None
        words[at] = self._random.choice(others), words[at][1]
        return words, [at]

    def _other_verb(self, row: _Row) -> _Made:
        """It takes the place of a verb that tells nothing, and else stands before the request."""
        lang, command = row.sentence.lang, find_command(row.sentence, row.in_values)
        if not command or any(self._has_free_text(row, at) for at in row.in_values):
            return None
        verb = self._filler.fill("{verb}", lang) if wordings(lang).verbs else []
        start, words = command
        rest = words if start in self._telling(row) else words[1:]
        before = row.sentence.spaced_words[:start]
        return (joined(before, verb, rest), [start]) if verb and rest else None

    def _opposite(self, row: _Row) -> _Made:
        keys, words = row.sentence.keys, row.sentence.spaced_words
        options = [
            (i, others)
            for pair in wordings(row.sentence.lang).opposites
            for own, others in (pair, pair[::-1])
            for i, key in enumerate(keys)
            if key in own and i not in row.in_values
            if not any(map(self._filler.is_known, others))
        ]
        if not options:
            return None
        at, others = self._random.choice(options)
        words[at] = self._random.choice(others), words[at][1]
        return words, [at]

    def _two_requests(self, row: _Row) -> _Made:
        other, lang = self._random.choice(self._rows), row.sentence.lang
        first, second = (next(iter(own.concepts), "") for own in (row, other))
        if (
            self._joins
            or row.concepts == other.concepts
            or self._joined_by[first] & self._joined_by[second]
        ):
            return None
        if self._has_free_text(row, len(row.sentence) - 1):
            return None
        joiner = self._filler.fill(self._random.choice(wordings(lang).joiners), lang)
        words = joined(row.sentence.spaced_words, joiner, other.sentence.spaced_words)
        return words, range(len(row.sentence), len(words))


def _shape(node: Node, below: Sequence[str]) -> set[str]:
    """What a node takes: the concepts of its arguments, a value, or nothing."""
    return {*below, *["(value)"] * (node.literal is not None)} or {"(nothing)"}
