"""How the literals of a program relate to the words of its sentence."""

from .catalog import Catalog, Entry, Match, Phrases, conceal, find_slot, is_concealed, list_entries
from .languages import word_lists
from .matching import (
    UNSPACED,
    find_spelling,
    hashed,
    is_spelled_in,
    match_key,
    sentence_key,
    straighten,
)
from .numbers import holds_numeral, read_number
from .sentence import Sentence, Span
from .spelling import Spacing, Spelling, learn_spellings
from .tidying import Tidier

__all__ = [
    "UNSPACED",
    "Catalog",
    "Entry",
    "Match",
    "Phrases",
    "Sentence",
    "Spacing",
    "Span",
    "Spelling",
    "Tidier",
    "conceal",
    "find_slot",
    "find_spelling",
    "hashed",
    "holds_numeral",
    "is_concealed",
    "is_spelled_in",
    "learn_spellings",
    "list_entries",
    "match_key",
    "read_number",
    "sentence_key",
    "straighten",
    "word_lists",
]
