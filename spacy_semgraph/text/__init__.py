"""How the literals of a program relate to the words of its sentence."""

from .background import Background, join_turns
from .catalog import Catalog, Entry, Match, Phrases, conceal, find_slot, is_concealed, list_entries
from .languages import LIST_JOINERS, word_lists
from .matching import (
    UNSPACED,
    end_marks,
    find_spelling,
    hashed,
    is_spelled_in,
    match_key,
    sentence_key,
    straighten,
)
from .numbers import holds_numeral, read_number
from .sentence import Sentence, Span, Word
from .spelling import Spacing, Spelling, learn_spellings
from .tidying import Tidier
from .wholes import Wholes
