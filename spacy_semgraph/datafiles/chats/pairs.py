"""Make pairs of the turns of a log's chats."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from ...notations import looks_like_program
from ..jsontext import as_text
from ..report import Report, show
from .plain import ROLES, SYSTEM, Chat
from .standalone import History, UnlearnableError, asked_calls, words
from .turns import Attempt, Turn, split_turns

_LATER_CALLS = "second tries, or calls that take a value from a tool's result"


def read_chats(rows: Sequence[tuple[int, Chat | None]], report: Report) -> None:
    """Add a pair for each turn that can be learned, and count the others by cause.

    rows: The line of each row, and its chat if it is one.
    """
    passed: defaultdict[str, list[int]] = defaultdict(list)
    left_out: defaultdict[str, list[int]] = defaultdict(list)
    repeated = _find_repeated([chat for _, chat in rows])
    for index, (line, chat) in enumerate(rows):
        if chat is None:
            report.problem(line, "The row has no 'messages', as the other rows have.")
            continue
        if index in repeated:
            left_out["requests whose turns a longer request repeats"].append(line)
            continue
        for what in _unused(chat):
            left_out[what].append(line)
        opening, *turns = split_turns(chat)
        if not turns:
            passed["the chat has no user's message"].append(line)
        history = History()
        history.add(opening)
        history.is_open = chat.continued
        in_words = not any(turn.calls for turn in turns)
        for turn in turns:
            program = _take_written_program(turn) if in_words else None
            try:
                calls = asked_calls(turn, history)
            except UnlearnableError as cause:
                passed[str(cause)].append(line)
            else:
                plain = [{"name": call.name, "arguments": call.arguments} for call in calls]
                report.pair(line, turn.text, program or as_text(plain))
                if calls[-1].step < turn.calls[-1].step:
                    left_out[_LATER_CALLS].append(line)
            history.add(turn)
    for reason, lines in passed.items():
        count = f"{len(lines):,} turn{'s' * (len(lines) > 1)}"
        report.note(f"Passed over {count}, because {reason}", list(dict.fromkeys(lines)))
    for what, lines in left_out.items():
        report.note(f"Left out {what}", lines)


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


def _take_written_program(turn: Turn) -> str | None:
    """The assistant's last words, if they are a program. They then count as the turn's call."""
    if not turn.replies or not looks_like_program(turn.replies[-1]):
        return None
    program = turn.replies.pop()
    name, _, arguments = program.partition("(")
    turn.calls.append(Attempt(name, sorted(words(arguments or name))))
    return program
