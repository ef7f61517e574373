"""A follow-up is learned as an edit of the call before: the arguments that it sets or drops."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ....notations.cursor import commands_of
from ....program import Kind, Term
from ....text import Sentence, hashed, word_lists
from ...affinity import name_parts
from ..settings import RESOLVING
from .places import keywords

EDIT = "_follow_up"
DROPPED = Term(Kind.SYMBOL, "_dropped")
COPY = "_previous_"  # begins the symbol for an argument of the call before, under another name


@dataclass(frozen=True, kw_only=True)
class FollowUps:
    """What the rows show of them.

    edited: The functions that some row edits, each with the keywords that rows give it.
    cues: For each function, the hashes of the words by which first turns ask for it.
    keeps: Whether even a turn with such a word nearly always keeps the old arguments.
    """

    edited: Mapping[str, Sequence[str]] = field(default_factory=dict)
    cues: Mapping[str, Sequence[str]] = field(default_factory=dict)
    keeps: bool = False

    @staticmethod
    def learn_cues(rows: Iterable[tuple[Sentence, Term]]) -> dict[str, list[str]]:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence, call in rows:
            if sentence.background.previous is None and call.kind is Kind.CALL:
                words = set(sentence.keys).difference(word_lists(sentence.lang).stop_words)
                counts[call.name].update(["", *filter(str.isalpha, words)])
        return {
            name: sorted(
                hashed(word)
                for word, n in own.items()
                if word and (n >= max(2, RESOLVING.cue * own[""]) or word in name_parts(name))
            )
            for name, own in counts.items()
        }

    def names(self, sentence: Sentence, function: str) -> bool:
        """Whether the words ask for the function, as those of a fragment do not."""
        return not set(sentence.hashes).isdisjoint(self.cues.get(function, ()))

    def is_edit(self, sentence: Sentence, function: str, kept: bool) -> bool:
        """kept: Whether the call keeps an old argument unsaid."""
        return kept or self.keeps or not self.names(sentence, function)


def call_before(call: Term, previous: Term | None) -> Term | None:
    """The one that this call may be an edit of."""
    last = commands_of(previous)[-1] if previous else None
    fits = last and last.kind is call.kind is Kind.CALL and last.name == call.name
    return last if last and fits and not (call.positional or last.positional) else None


def copy_of(arg: Term, previous: Term | None) -> Term | None:
    """The symbol for a value with no words that the call before has, if it has."""
    old = keywords(commands_of(previous)[-1]) if previous else {}
    same = [key for key, own in old.items() if own == arg and own.kind is not Kind.SYMBOL]
    key = arg.keyword if arg.keyword in same else next(iter(same), None)
    return None if key is None else Term(Kind.SYMBOL, COPY + key, keyword=arg.keyword)


def apply(
    call: Term, previous: Term | None, known: FollowUps, alone: bool
) -> tuple[Term, list[Term]] | None:
    """The whole call and its arguments that are old, or None if the call before does not fit.

    alone: Whether it is its turn's only call.
    """
    last, edited = commands_of(previous)[-1] if previous else None, known.edited
    if alone and known.keeps and call.name in edited and call_before(call, previous):
        call = replace(call, name=EDIT)
    old, args, taken = keywords(last) if last else {}, [], []
    for arg in call.args:
        if arg.kind is Kind.SYMBOL and arg.name.startswith(COPY):
            if (own := old.get(arg.name.removeprefix(COPY))) is None:
                return None
            taken.append(arg := replace(_unanchored(own), keyword=arg.keyword))
        args.append(arg)
    if call.name != EDIT:
        return None if DROPPED in args else (call.with_args(args), taken)
    given = keywords(call)
    if last is None or last.name not in edited or not given.keys() <= set(edited[last.name]):
        return None
    kept = [_unanchored(arg) for key, arg in old.items() if key not in given]
    args = kept + [arg for arg in args if arg != DROPPED]
    return replace(call, name=last.name, args=tuple(args)), taken + kept


def _unanchored(term: Term) -> Term:
    """Its anchors are in another sentence."""
    return replace(term, args=tuple(map(_unanchored, term.args)), anchor=None, confidence=None)
