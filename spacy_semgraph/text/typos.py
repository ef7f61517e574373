"""Find the word of the training rows that a word with a slip in it was meant to be."""

from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from string import ascii_lowercase

from .languages import word_lists
from .matching import hashed
from .sentence import Sentence

_SHORTEST, _ANY_SLIP, _LONGEST = 4, 5, 20  # in letters. A shorter word may only have two swapped.


def respell(sentence: Sentence, known: Container[str], is_word: Callable[[str], bool]) -> Sentence:
    """The sentence with what its unknown words were meant to be. Values keep what was typed.

    known: The hashes of the words of the rows.
    is_word: Whether a word is surely one of the language, and so no slip.
    """
    stop_words, meant = word_lists(sentence.lang).stop_words, {}
    for i, (word, key) in enumerate(zip(sentence.words, sentence.keys, strict=True)):
        plain = word.isalpha() and (word.islower() or (i == 0 and word.istitle()))
        if not plain or not _SHORTEST <= len(key) <= _LONGEST or sentence.hashes[i] in known:
            continue
        if key not in stop_words and not is_word(key):
            near = {own for own in _slips(key) if hashed(own) in known} - set(stop_words)
            if len(near) == 1:
                meant[i] = near.pop()
    return replace(sentence, meant=tuple(meant.items())) if meant else sentence


def _slips(word: str) -> Iterator[str]:
    """The first letter stays, since it often tells opposites apart."""
    letters = {*ascii_lowercase, *word}
    for at in range(1, len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:2] + after[:1] + after[2:]
        if len(word) >= _ANY_SLIP:
            yield before + after[1:]
            yield from (before + letter + rest for letter in letters for rest in (after, after[1:]))
