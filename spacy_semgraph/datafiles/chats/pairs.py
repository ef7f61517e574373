"""Make pairs of the turns of a log's chats."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from ...errors import SemGraphError
from ...notations import looks_like_program
from ...text import Background, join_turns
from ..report import Report, show, tidy
from .attempts import UnlearnableError, asked_calls, words
from .history import History, program_text
from .logs import read_chat
from .plain import ROLES, SYSTEM, USER, Chat
from .turns import UNWEIGHTED, Attempt, Turn, split_turns

_LATER_CALLS = "second tries, or calls that take a value from a tool's result"
_ELSEWHERE = "it goes on from messages that the log lacks"
_LINKED = 20  # how many messages are taken over from the row that one goes on from


def read_chats(rows: Sequence[tuple[int, Chat | None]], report: Report) -> None:
    """Add a row for each turn that can be learned, and count the others by cause.

    rows: The line of each row, and its chat if it is one.
    """
    passed: defaultdict[str, list[int]] = defaultdict(list)
    left_out: defaultdict[str, list[int]] = defaultdict(list)
    repeated, first = _find_repeated([chat for _, chat in rows]), len(report.table.rows)
    ended: dict[str, Chat] = {}
    for index, (line, chat) in enumerate(rows):
        if chat is None:
            report.problem(line, "The row has no 'messages', as the other rows have.")
            continue
        if index in repeated:
            left_out["requests whose turns a longer request repeats"].append(line)
            continue
        for what in _unused(chat):
            left_out[what].append(line)
        report.table.unchecked |= chat.provenance.chance == 0
        chat, n_old = _linked(chat, ended)
        if not any(message.role == USER for message in chat.messages):
            passed["the chat has no user's message"].append(line)
        for number, (turn, history) in enumerate(_turns(chat)):
            try:
                if chat.after and not number:
                    raise UnlearnableError(_ELSEWHERE)
                calls = asked_calls(turn)
            except UnlearnableError as cause:
                is_context = chat.provenance.chance is not None and turn.fault == UNWEIGHTED
                passed[str(cause)] += [line] * (number >= n_old and not is_context)
                continue
            if number >= n_old:
                program = turn.written or (program_text(calls) if calls else None)
                background = replace(history.background, logged=True, told=history.told(calls))
                report.pair(line, turn.text, program, background, chat.provenance)
                if calls and calls[-1].step < turn.calls[-1].step:
                    left_out[_LATER_CALLS].append(line)
    _mark_unfinished(report, first)
    for reason, lines in passed.items():
        count = f"{len(lines):,} turn{'s' * (len(lines) > 1)}"
        report.note(f"Passed over {count}, because {reason}", list(dict.fromkeys(lines)))
    for what, lines in left_out.items():
        report.note(f"Left out {what}", lines)


def last_turn(row: Any, timestamp: str | None = None) -> tuple[str, Background]:
    """The user's text that ends a chat, with what came before. timestamp: For a row with none."""
    chat = read_chat(row)
    if chat is None or chat.messages[-1].role != USER or chat.messages[-1].unread:
        raise SemGraphError("The chat does not end in a user's text.")
    *_, (turn, history) = _turns(replace(chat, timestamp=chat.timestamp or timestamp))
    return tidy(turn.text), history.background


def _turns(chat: Chat) -> Iterator[tuple[Turn, History]]:
    """Each of the user's turns, with the history as it stands before that."""
    (opening, *turns), history = split_turns(chat), History(chat)
    in_words, before = not any(turn.calls for turn in turns), opening
    for turn in turns:
        if in_words:
            _take_written_program(turn)
        history.add(before)
        yield turn, history
        before = turn


def _linked(chat: Chat, ended: dict[str, Chat]) -> tuple[Chat, int]:
    """The chat after the messages of the row that it goes on from, and how many turns those are."""
    old = ended.get(chat.after)
    kept = old.messages[-_LINKED:] if old else []
    whole = replace(chat, messages=kept + chat.messages, after="") if old else chat
    is_conversation = not old or old.id != chat.after  # whose id stays the same
    ended.update(dict.fromkeys(filter(None, [chat.id, chat.after * is_conversation]), whole))
    return whole, sum(message.role == USER for message in kept)


def _mark_unfinished(report: Report, first: int) -> None:
    """A request that got its call after a question is not one to refuse."""
    rows = report.table.rows
    answered = {row.background.earlier for row in rows[first:] if row.program}
    for index, row in enumerate(rows[first:], first):
        if row.program is None and join_turns([row.background.earlier, row.text]) in answered:
            rows[index] = replace(row, background=replace(row.background, unfinished=True))


def _unused(chat: Chat) -> Iterator[str]:
    if chat.responses > 1:
        yield "all choices of a response but the first"
    for role in sorted({message.role for message in chat.messages}.difference(ROLES)):
        yield f"messages with the unknown role {show(role)}"


def _find_repeated(chats: Sequence[Chat | None]) -> set[int]:
    """The requests that another goes on from, since each is sent with all that came before it."""
    beginnings = {i: _beginnings(chat) for i, chat in enumerate(chats) if chat and chat.responses}
    waiting: defaultdict[int, list[int]] = defaultdict(list)
    repeated = set()
    for index in sorted(beginnings, key=lambda i: len(beginnings[i])):
        *shorter, whole = beginnings[index]
        if earlier := next((waiting[key] for key in reversed(shorter) if waiting.get(key)), None):
            repeated.add(earlier.pop())
        waiting[whole].append(index)
    return repeated


def _beginnings(chat: Chat) -> list[int]:
    """A hash of each beginning of a chat. Its instructions may change from request to request."""
    said = (
        repr((m.role, m.text, m.calls, m.results))
        for m in chat.messages
        if m.role != SYSTEM and (m.text or m.calls or m.results)
    )
    return list(accumulate(said, lambda before, message: hash((before, message)), initial=0))


def _take_written_program(turn: Turn) -> None:
    """The assistant's last words count as the turn's call, if they are a program."""
    if turn.replies and looks_like_program(turn.replies[-1]):
        turn.written = turn.replies.pop()
        name, _, arguments = turn.written.partition("(")
        turn.calls.append(Attempt(name, sorted(words(arguments or name))))
