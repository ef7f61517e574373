"""Find the bare command in a row, and put it into the patterns of ``text/wordings.py``."""

from collections.abc import Collection
from typing import NamedTuple

from ..text import Sentence, Word
from ..text.wordings import english_gerund, english_past, wordings


class Command(NamedTuple):
    """The words of a sentence from its verb on, after any politeness. The verb is in lower case."""

    start: int
    words: list[Word]

    @property
    def verb(self) -> str:
        return self.words[0][0]


class Frame(NamedTuple):
    """A pattern, as what stands before a command's verb, for that verb, and after the command."""

    before: str
    verb: str
    after: str


def find_command(sentence: Sentence, in_values: Collection[int]) -> Command | None:
    lists, keys, start = wordings(sentence.lang), sentence.keys, 0
    for phrase in map(str.split, lists.politeness * 2):
        start += len(phrase) * (keys[start : start + len(phrase)] == phrase)
    if start >= len(keys) or keys[start] in lists.no_commands or start in in_values:
        return None
    (first, space), *rest = sentence.spaced_words[start:]
    return Command(start, [(first.lower(), space), *rest])


def frame_of(pattern: str, verb: str) -> Frame:
    forms = {"{}": verb, "{ing}": english_gerund(verb), "{ed}": english_past(verb), "{object}": ""}
    mark = next(mark for mark in forms if mark in pattern)
    before, after = pattern.split(mark)
    return Frame(before, forms[mark], after.replace("{done}", english_past(verb)))
