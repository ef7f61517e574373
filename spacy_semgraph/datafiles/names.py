"""What people call the columns of sentences and of programs."""

import re
from dataclasses import dataclass
from enum import IntEnum

_WORD = re.compile(r"[^\W_]+")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_REMARK = re.compile(r" \([\w -]*\)$")  # as in "Question (English)"
_ABOUT_A_COLUMN = {"id", "no", "number", "type", "length", "count", "tokens", "language"}
_MAX_NAME = 60
_MAX_WORDS = 3


class Match(IntEnum):
    """How surely a name gives a column its role."""

    NONE = 0
    PART = 1  # one of its words is a usual name
    LOOSE = 2  # a usual name, but other columns go by it too
    SURE = 3


@dataclass(frozen=True)
class Role:
    """What a column is for, the flag that picks it, and its usual names."""

    noun: str
    flag: str
    sure: frozenset[str]
    loose: frozenset[str]

    def match(self, name: str) -> Match:
        if len(name) > _MAX_NAME:
            return Match.NONE
        name = _REMARK.sub("", name.strip())
        if any(bracket in name for bracket in "([{"):
            return Match.NONE
        key = name_key(name.rpartition(".")[2])  # "dev.src"
        if _is_among(key, self.sure):
            return Match.SURE
        if _is_among(key, self.loose):
            return Match.LOOSE
        words = _words(name)
        if len(words) > _MAX_WORDS or _ABOUT_A_COLUMN.intersection(words):
            return Match.NONE
        known = self.sure | self.loose
        return Match.PART if any(_is_among(word, known) for word in words) else Match.NONE


def is_sure_name(name: str) -> bool:
    return Match.SURE in (TEXT.match(name), PROGRAM.match(name))


def is_usual_name(name: str) -> bool:
    """Whether a name is made of usual names alone, as "User question" is and "text mom" is not."""
    if max(TEXT.match(name), PROGRAM.match(name)) > Match.PART:
        return True
    known = TEXT.sure | TEXT.loose | PROGRAM.sure | PROGRAM.loose
    return all(_is_among(word, known) for word in _words(name))


def _words(name: str) -> list[str]:
    return _WORD.findall(CAMEL_HUMP.sub(" ", name).casefold())


def name_key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return "".join(_WORD.findall(name.casefold())) or name.strip()


def _is_among(key: str, names: frozenset[str]) -> bool:
    return key in names or key.removesuffix("s") in names


def _names(names: str) -> frozenset[str]:
    return frozenset(map(name_key, names.split()))


TEXT = Role(
    "sentences",
    "--text-column",
    sure=_names("text sentence utterance question nl nlq natural_language"),
    loose=_names(
        "query queries input src source prompt command instruction request phrase message user "
        "example utt satz frage pregunta frase"
    ),
)
PROGRAM = Role(
    "programs",
    "--program-column",
    sure=_names(
        "program programme programm programa mr meaning_representation lf logical_form "
        "semantic_parse parse funql sparql sexpr s_expression tool_call function_call"
    ),
    loose=_names(
        "output target tgt trg query queries code call action command completion response "
        "answer label gold expected meaning semantics representation formula expression dsl "
        "amr graph intent"
    ),
)
