"""Make rows of replies: check each turn, and count what is rejected by cause."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from ..datafiles import MODEL_WRITTEN
from ..datafiles.chats import Call, program_text
from ..errors import GrammarError, ProgramError
from ..grammar import Derivation
from ..notations import Style, write
from ..pipeline.pairs import Pair
from ..program import Kind, Term
from ..semgraph import SemGraph
from ..text import UNSPACED, sentence_key
from .batch import Reply
from .domain import NULL, Domain, is_required, show_json
from .replies import Draft, read_drafts
from .support import unsaid
from .turns import Turn, to_messages

_MAX_TOKENS, _MAX_CHARACTERS, _MAX_TURNS = 100, 1000, 12
_TOKEN = re.compile(rf"[^\W{UNSPACED}]+|\S")
_NO_TEXT = re.compile("[\x00-\x08\ud800-\udfff]")
_CALL = re.compile(r"(\+|[^\s{(]+)\s*\(?(\{.*\})?\)?")
_FORMAT = "the lines are not in the format"


class _Rejected(Exception):
    """Its argument is the cause."""


class Harvest:
    """The rows of the replies so far. More replies only ever add rows at the end.

    rejects: The rows that were lost, by cause.
    shortened: The chats that end before a faulty turn, by its cause.
    instances: For each cause, one text that had it.
    """

    def __init__(self, domain: Domain, style: Style, samples: Sequence[Pair] = ()) -> None:
        self._domain, self._style = domain, style
        self.rows: list[dict[str, Any]] = []
        self.rejects, self.shortened = Counter[str](), Counter[str]()
        self.instances: dict[str, str] = {}
        self.turns = Counter[str]()
        self.concepts = Counter[str]()
        self.answered: dict[str, Reply] = {}
        self._meanings: dict[tuple[str, ...], object] = {
            (sentence_key(s.text),): self._meaning(s.graph.term)
            for s in samples
            if not s.background.follows
        }

    def add(self, replies: Iterable[Reply]) -> None:
        for reply in replies:
            if reply.id in self.answered:
                continue
            self.answered[reply.id] = reply
            chats = read_drafts(reply.text)
            if not self._domain.tools:
                chats = [[draft] for chat in chats for draft in chat]
            if reply.cut_off:
                chats = chats[:-1]
            if len(chats) < reply.rows:
                cause = "the reply was cut off" if reply.cut_off else "the reply leaves it out"
                self.rejects[cause] += reply.rows - len(chats)
            for chat in chats:
                self._add(chat, reply.today)

    def text(self) -> str:
        return "".join(json.dumps(row) + "\n" for row in self.rows)

    def _add(self, drafts: Sequence[Draft], today: date) -> None:
        turns: list[Turn] = []
        programs: list[Term | None] = []
        pending: list[Call] = []
        fault = ""
        for draft in drafts:
            try:
                _check_form(draft, len(turns))
                if self._domain.tools:
                    pending = self._calls(draft, pending[-1:]) or pending
                    turn, program = self._turn(draft, pending, turns, programs, today)
                else:
                    turn, program = Turn(draft.text), self._pair(draft)
            except _Rejected as rejected:
                fault = str(rejected)
                self.instances.setdefault(fault, f"{draft.text} => {'; '.join(draft.calls)}")
                break
            turns.append(turn)
            programs.append(program)
        if cause := self._repeats(turns, programs) if turns else fault:
            self.instances.setdefault(cause, drafts[0].text)
            self.rejects[cause] += 1
            return
        if fault:
            self.shortened[fault] += 1
        for index, program in enumerate(programs):
            self.turns["refused" if program is None else "later" if index else "first"] += 1
            self.concepts.update({term.name for term in program.walk()} if program else ())
        if self._domain.tools:
            row: dict[str, Any] = {"messages": to_messages(f"Today is {today:%A}, {today}.", turns)}
        else:
            row = {
                "text": turns[0].text,
                "program": programs[0] and write(programs[0], self._style),
            }
        self.rows.append({"source": MODEL_WRITTEN, **row})

    def _repeats(self, turns: Sequence[Turn], programs: Sequence[Term | None]) -> str:
        """Why a row adds nothing to those before it. If it does add something, it is noted."""
        key = tuple(sentence_key(turn.text) for turn in turns)
        meanings = {key[: i + 1]: self._meaning(program) for i, program in enumerate(programs)}
        if any(self._meanings.get(start, own) != own for start, own in meanings.items()):
            return "an earlier row gives the same words another meaning"
        if key in self._meanings:
            return "it is a duplicate"
        self._meanings |= meanings
        return ""

    def _meaning(self, program: Term | None) -> object:
        """Of a chat, the tools alone: the same words are other dates on other days."""
        if program is None or not self._domain.tools:
            return program
        return sorted(term.name for term in program.walk() if term.kind is Kind.CALL)

    def _pair(self, draft: Draft) -> Term | None:
        if _is_none(draft):
            return None
        if len(draft.calls) > 1:
            raise _Rejected(_FORMAT)
        program, derivation = self._derive(draft.calls[0], self._style.notation)
        self._check_values((value for _, value in _open_values(derivation)), [draft.text], None)
        return program

    def _calls(self, draft: Draft, last: Sequence[Call]) -> list[Call]:
        """The whole calls of a turn, which may still lack what is required."""
        calls = []
        for line in [] if _is_none(draft) else draft.calls:
            try:
                found = _CALL.fullmatch(line)
                arguments = json.loads(found[2] or "{}") if found else None
            except (ValueError, RecursionError):
                arguments = None
            if found is None or arguments is None:
                raise _Rejected("the arguments are bad JSON")
            name = found[1]
            if name == "+":
                if not last:
                    raise _Rejected("it changes a call, and there is none")
                name, arguments = last[0].name, last[0].arguments | arguments
            calls.append(Call(name, {k: v for k, v in arguments.items() if v is not None}))
        return calls

    def _turn(
        self,
        draft: Draft,
        calls: Sequence[Call],
        earlier: Sequence[Turn],
        programs: Sequence[Term | None],
        today: date,
    ) -> tuple[Turn, Term | None]:
        """A turn whose calls lack a required argument gets only the assistant's question."""
        whole = [] if _is_none(draft) else [self._completed(call) for call in calls]
        if not whole or None in whole:
            if not draft.reply:
                raise _Rejected("the assistant neither makes a whole call nor speaks")
            return Turn(draft.text, [], draft.reply), None
        turn = Turn(draft.text, [call for call in whole if call], draft.reply)
        program, derivation = self._derive(program_text(turn.calls), "calls")
        checked = {term for before in programs if before for term in before.walk()}
        defaults = {
            (name, json.dumps(self._domain.schema(call.name, name).get("default")))
            for call in turn.calls
            for name in call.arguments
        }
        values = (
            value
            for keyword, value in _open_values(derivation)
            if value not in checked and (keyword, show_json(value)) not in defaults
        )
        texts = [draft.text, *(text for t in reversed(earlier) for text in (t.text, t.reply))]
        self._check_values(values, texts, today)
        return turn, program

    def _completed(self, call: Call) -> Call | None:
        """The call with the nulls that its schema demands, or None if the user must say more."""
        forms = self._domain.forms.get(call.name, [])
        fitting = [form for form in forms if call.arguments.keys() <= form.keys()]
        for form in fitting:
            if all(name in call.arguments for name in form if is_required(form[name])):
                nulls = {name: None for name, p in form.items() if p.min and NULL in p.values}
                return Call(call.name, nulls | call.arguments)
        return None if fitting else call  # the grammar will refuse it

    def _derive(self, text: str, notation: str) -> tuple[Term, Derivation]:
        try:
            term = SemGraph.from_text(text, notation, grammar=self._domain.grammar).term
            if term is None or any(_NO_TEXT.search(part.name) for part in term.walk()):
                raise _Rejected("the program cannot be read")
            return term, self._domain.grammar.derive(term)
        except ProgramError:
            raise _Rejected("the program cannot be read") from None
        except GrammarError:
            raise _Rejected("the grammar refuses the program") from None

    def _check_values(self, values: Iterable[Term], texts: list[str], today: date | None) -> None:
        for value in values:
            if kind := unsaid(value, texts, self._domain.lang, today):
                raise _Rejected(f"the words do not say a {kind} that the program has")


def _is_none(draft: Draft) -> bool:
    return [line.lower().rstrip(".") for line in draft.calls] in (["none"], ["null"], ["no call"])


def _check_form(draft: Draft, earlier: int) -> None:
    said = draft.text + draft.reply
    if draft.broken or not draft.calls or not sentence_key(draft.text) or _NO_TEXT.search(said):
        raise _Rejected(_FORMAT)
    is_long = len(draft.text) > _MAX_CHARACTERS or len(_TOKEN.findall(draft.text)) > _MAX_TOKENS
    if is_long or len(draft.reply) > _MAX_CHARACTERS or earlier >= _MAX_TURNS:
        raise _Rejected("it is too long")


def _open_values(derivation: Derivation) -> Iterator[tuple[str | None, Term]]:
    """The literals that come from no closed set, with their keywords."""
    for index, arg in derivation.args:
        assert derivation.signature is not None
        param = derivation.signature.params[index]
        if arg.signature is not None:
            yield from _open_values(arg)
        elif arg.term not in param.values:
            yield param.keyword, arg.term
