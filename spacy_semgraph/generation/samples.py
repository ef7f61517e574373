"""The user's own rows, one sample for each thing that somebody said."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..datafiles import read_text
from ..datafiles.chats import Chat, is_chat, read_chat
from ..datafiles.chats.plain import ASSISTANT, SYSTEM, USER
from ..datafiles.chats.values import decoded
from ..datafiles.source import format_suffix
from ..errors import DataError, Problem, ProgramError
from ..pipeline.annotations import OUT_OF_SCOPE
from ..pipeline.pairs import read_pairs
from ..semgraph import SemGraph
from .turns import Turn, calls_text, to_messages


@dataclass(frozen=True)
class Sample:
    """A text and its graph, which is falsy if it should get no program.

    chat: For a turn of a log, the row as far as this text.
    follows: Whether the user has spoken before.
    """

    text: str
    graph: SemGraph
    chat: dict[str, Any] | None = None
    follows: bool = False


def read_samples(path: Path) -> list[Sample]:
    """Every turn of a log in JSON Lines, or the pairs of any other data file."""
    lines = read_text(path).split("\n") if format_suffix(path) == ".jsonl" else []
    rows = {number: decoded(line) for number, line in enumerate(lines, 1) if line.strip()}
    samples: list[Sample] = []
    problems: list[Problem] = []
    if any(map(is_chat, rows.values())):
        for number, row in rows.items():
            try:
                if (chat := read_chat(row)) is None:
                    raise ProgramError("The row is no chat, as other rows are.")
                samples += _turns(chat)
            except ProgramError as error:
                problems.append(Problem(str(path), number, error.cause))
    else:
        pairs = read_pairs(path)
        samples, problems = [Sample(row.text, row.graph) for row in pairs.rows], pairs.problems
    if problems and not samples:
        raise DataError(problems)
    if problems:
        warnings.warn(f"Passed over bad rows ({len(problems):,}): {problems[0]}", stacklevel=1)
    return samples


def _turns(chat: Chat) -> Iterator[Sample]:
    system = "\n".join(message.text for message in chat.messages if message.role == SYSTEM)
    turns: list[Turn] = []
    for message in chat.messages:
        if message.role == USER:
            turns.append(Turn(message.text))
        elif message.role == ASSISTANT and turns:
            turns[-1].calls = turns[-1].calls or message.calls
            turns[-1].reply = message.text or turns[-1].reply
    for index, turn in enumerate(turns):
        if turn.text and (turn.calls or turn.reply):
            messages = to_messages(system, [*turns[:index], Turn(turn.text)])
            graph = SemGraph.from_calls(calls_text(turn.calls)) if turn.calls else OUT_OF_SCOPE
            row = {"messages": messages, "timestamp": chat.timestamp}
            yield Sample(turn.text, graph, row, follows=index > 0)
