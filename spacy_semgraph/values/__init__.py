"""How the literals of a program relate to the words of its sentence."""

from .catalog import Catalog, Entry, Match, Phrases, find_slot, list_entries
from .matching import UNSPACED, find_spelling, is_spelled_in, match_key, straighten
from .numbers import read_number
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
    "find_slot",
    "find_spelling",
    "is_spelled_in",
    "learn_spellings",
    "list_entries",
    "match_key",
    "read_number",
    "straighten",
]
