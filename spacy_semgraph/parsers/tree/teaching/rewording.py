"""Put a row as people type it: with chat around it, a slip, as keywords, or with quotes."""

from collections.abc import Callable
from dataclasses import replace

from ....program import Kind
from ....text import Sentence, Span, Word, hashed, word_lists
from ....text.wordings import english_number, wordings
from ...commands import find_command, frame_of
from ...patterns import Filler, joined
from ..learned.gold import GoldNode, Row, words_of
from ..learned.inventory import Inventory
from ..learned.rules import Tag
from ..settings import TEACHING

_KEPT = 2000  # rows to draw on


class Reworder:
    """The program stays as it is, apart from a value that gives way to another."""

    def __init__(self, inventory: Inventory, max_words: int, filler: Filler) -> None:
        self._inventory, self._max_words = inventory, max_words
        self._filler, self._random = filler, filler.random
        self._rows: list[Row] = []
        self._texts: set[str] = set()
        self._kinds: list[Callable[[Row], Row | None]] = [
            *(self._with_slip, self._as_keywords, self._number_in_words, self._quoted),
            *(self._with_chat, self._with_chat, self._foreign_value, self._foreign_value),
        ]
        sequences = (v for v in inventory.rules.variants if v.signature)
        self._sequence = next(
            (v.signature for v in sequences if v.signature and v.signature.kind is Kind.SEQUENCE),
            None,
        )

    @property
    def joins(self) -> bool:
        return self._sequence is not None

    def count(self, row: Row) -> None:
        follows = row.sentence.background.follows
        if len(self._rows) < _KEPT and not follows and row.sentence.text not in self._texts:
            self._texts.add(row.sentence.text)
            self._rows.append(row)

    def vary(self, row: Row, chance: float) -> Row:
        """chance: That of a made-up row."""
        new, roll = None, self._random.random() / max(chance, 1e-9)
        if roll < TEACHING.reworded:
            new = self._random.choice(self._kinds)(row)
        elif roll < TEACHING.reworded + TEACHING.joined:
            new = self._two_calls(row)
        elif roll < TEACHING.reworded + TEACHING.joined + TEACHING.commands:
            new = self._as_other_command(row)
        if new and 0 < len(new.sentence) <= self._max_words:
            return new if self._inventory.fits(new.sentence, new.nodes) else row
        return row

    def _with_chat(self, row: Row) -> Row | None:
        lang, choose = row.sentence.lang, self._random.choice
        if not (lists := wordings(lang)).lead_ins:
            return None
        n, roll = len(row.sentence), self._random.random()
        row = row._replace(nodes=[replace(own, words=own.words or (0, n - 1)) for own in row.nodes])
        if roll < 0.25 and not _free(row).isdisjoint([n - 1]):
            row = _splice(row, n, n, self._filler.fill(choose(lists.sign_offs), lang))
        for _ in range((roll > 0.15) + (roll > 0.7)):
            pattern = f"{choose(lists.lead_ins)} {choose(lists.handovers)}"
            row = _splice(row, 0, 0, self._filler.fill(pattern, lang))
        return row

    def _as_other_command(self, row: Row) -> Row | None:
        """With a synonym for its verb, or put politely. Near misses alone would teach that any
        new word before a command refuses it."""
        sentence, lists = row.sentence, wordings(row.sentence.lang)
        command = find_command(sentence, set(range(len(sentence))) - _free(row))
        if not command or not any(command.verb in group for group in lists.synonyms + lists.verbs):
            return None
        start, n = command.start, len(sentence)
        row = row._replace(nodes=[replace(own, words=own.words or (0, n - 1)) for own in row.nodes])
        alone = sentence.keys[start + 1 : start + 2] not in ([own] for own in lists.particles)
        synonym = self._filler.synonym(command.verb, sentence.lang)
        if synonym and alone and self._random.random() < 0.5:
            return _splice(row, start, start + 1, self._filler.fill(synonym, sentence.lang))
        frame = frame_of(self._random.choice(lists.requests), command.verb)
        added = f"{frame.before} {frame.after}".lower().split()
        if any(self._inventory.known_words.get(hashed(word)) for word in added):
            return None  # in these rows the word says something
        before, verb, after = (self._filler.fill(part, sentence.lang) for part in frame)
        if not verb:  # it has moved to the end, and its concept may follow
            row = row._replace(nodes=[n if n.spans else replace(n, words=None) for n in row.nodes])
        return _splice(_splice(row, n, n, after), 0, start + 1, before + verb)

    def _with_slip(self, row: Row) -> Row | None:
        words, choose = row.sentence.spaced_words, self._random.choice
        free = sorted(i for i in _free(row) if words[i][0].isalpha() and len(words[i][0]) > 3)
        if not free:
            return None
        at, hesitations = choose(free), wordings(row.sentence.lang).hesitations
        if hesitations and self._random.random() < 0.2:
            return _splice(row, at, at, [(choose(hesitations), True)])
        word, space = words[at]
        cut = self._random.randrange(1, len(word) - 1)
        first, second = word[cut], word[cut + 1]
        slip = choose([second + first, second, first + first + second, choose(word) + second])
        return _splice(row, at, at + 1, [(word[:cut] + slip + word[cut + 2 :], space)])

    def _as_keywords(self, row: Row) -> Row | None:
        sentence, table = row.sentence, self._inventory.affinities
        spare = [
            i
            for i in sorted(_free(row), reverse=True)
            if sentence.keys[i] in wordings(sentence.lang).fillers
            and sentence.spaces[i]
            and not self._inventory.known_words.get(sentence.hashes[i])
            and max(table.get(sentence.hashes[i], {}).values(), default=0) < TEACHING.grounded
        ]
        for at in spare:
            row = _splice(row, at, at + 1, [])
        return row if spare else None

    def _number_in_words(self, row: Row) -> Row | None:
        sentence = row.sentence
        places = [
            first
            for node in row.nodes
            if node.value and node.value.kind is Kind.NUMBER
            for first, last in node.spans[:1]
            if sentence.surface((first, last)) == node.value.name and node.value.name.isdecimal()
            if len(node.value.name) <= 3 and (not first or sentence.spaces[first - 1])
        ]
        if sentence.lang != "en" or not places:
            return None
        at = self._random.choice(places)
        words = english_number(int(sentence.words[at])).split()
        return _splice(row, at, at + 1, [(word, True) for word in words])

    def _quoted(self, row: Row) -> Row | None:
        """Within quotes, the words that would call for a concept are only text."""
        if not self._rows or not set(row.sentence.text).isdisjoint("\"'“”‘’"):
            return None
        other = self._random.choice(self._rows).sentence
        start = self._random.randrange(len(other))
        taken = other.words[start : start + self._random.randint(1, 3)]
        stop_words = word_lists(other.lang).stop_words
        if not all(map(str.isalpha, taken)) or all(word.lower() in stop_words for word in taken):
            return None
        return self._with_value(row, taken, quoted=True)

    def _foreign_value(self, row: Row) -> Row | None:
        """The words that make a near miss elsewhere are harmless in a value."""
        kinds = self._random.choice([["noun"], ["adjective", "noun"], ["noun"] * 2, ["noun"] * 3])
        words = [self._filler.foreign(kind, row.sentence.lang) or "" for kind in kinds]
        return self._with_value(row, words, quoted=False) if all(words) else None

    def _with_value(self, row: Row, words: list[str], quoted: bool) -> Row | None:
        """These words in the place of some free text, for each node that has it."""
        spans = [node.spans[0] for node in row.nodes if node.spans]
        first, last = old = self._random.choice(spans or [(0, 0)])
        owners = [i for i, n in enumerate(row.nodes) if any(_overlap(old, s) for s in n.spans)]
        if not owners or not all(
            row.nodes[i].spans == [old] and self._is_free_text(row.nodes[i]) for i in owners
        ):
            return None
        if not quoted and row.sentence.words[first].istitle():
            words = list(map(str.title, words))
        inside = [(word, i < len(words) - 1) for i, word in enumerate(words)]
        new = _splice(
            row, first, last + 1, [('"', False), *inside, ('"', True)] if quoted else inside
        )
        span, inventory = (first + quoted, first + quoted + len(words) - 1), self._inventory
        for index in owners:
            slot = str(row.nodes[index].tag.slot)
            literal = inventory.rules.literal_params(slot)[0]
            if not (value := inventory.entry_value(slot, literal, " ".join(words), "")):
                return None
            new.nodes[index] = replace(new.nodes[index], value=value, words=span, spans=[span])
        return new

    def _is_free_text(self, node: GoldNode) -> bool:
        slot = self._inventory.slots.by_name[str(node.tag.slot)]
        literal = self._inventory.rules.literal_params(str(node.tag.slot))[0]
        is_text = node.value is not None and node.value.kind is Kind.STRING in literal.kinds
        resolved = self._inventory.sample_phrases(str(node.tag.slot))
        return is_text and not (slot.periods or resolved or "quote" in slot.cuts)

    def _two_calls(self, row: Row) -> Row | None:
        """Logs have few turns with several calls."""
        if not self._sequence or not self._rows or row.sentence.background.follows:
            return None
        other, lang = self._random.choice(self._rows), row.sentence.lang
        tops = [own.nodes[0] for own in (row, other)]
        if tops[0] == tops[1] or any(t.returns not in self._sequence.params[0].types for t in tops):
            return None
        joiner = self._filler.fill(self._random.choice(wordings(lang).joiners), lang)
        words = joined(row.sentence.spaced_words, joiner, other.sentence.spaced_words)
        n = len(row.sentence)
        tag = Tag(Kind.SEQUENCE, self._sequence.returns)
        nodes = [GoldNode(tag, -1, 0, True, words=(n, n + len(joiner) - 1))]
        for own, shift in ((row, 0), (other, n + len(joiner))):
            start, whole = len(nodes), (0, len(own.sentence) - 1)
            for node in own.nodes:
                first, last = node.words or whole
                spans = [(a + shift, b + shift) for a, b in node.spans]
                parent = node.parent + start if node.parent >= 0 else 0
                words_there = first + shift, last + shift
                nodes.append(replace(node, parent=parent, words=words_there, spans=spans))
        return Row(Sentence.of_words(words, lang), nodes, made_up=True)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]


def _free(row: Row) -> set[int]:
    """The words that no value may be read from."""
    spans = (span for node in row.nodes for span in node.spans)
    return set(range(len(row.sentence))).difference(*map(words_of, spans))


def _splice(row: Row, start: int, end: int, new: list[Word]) -> Row:
    """Put words in the place of those from ``start`` up to ``end``, which may be none."""
    old = row.sentence.spaced_words
    words, more = joined(old[:start], new, old[end:]), len(new) - (end - start)

    def move(span: Span) -> Span:
        first = span[0] + more if span[0] >= end else min(span[0], start)
        last = span[1] + more if span[1] >= end else min(span[1], start - 1)
        last = start + len(new) - 1 if start <= span[1] < end else last
        return min(first, len(words) - 1), min(max(first, last), len(words) - 1)

    nodes = [
        replace(node, words=node.words and move(node.words), spans=list(map(move, node.spans)))
        for node in row.nodes
    ]
    return Row(Sentence.of_words(words, row.sentence.lang), nodes, made_up=True)
