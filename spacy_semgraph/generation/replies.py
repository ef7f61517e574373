"""Read the line format that the prompts ask for, as language models really write it."""

import re
from dataclasses import dataclass, field

_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_HEADING = re.compile(r"(?:#+ ?|\*\*)(?:(?:chat|row) )?\d+\b.*|(?:(?:chat|row) )?\d+[.:]?", re.I)
_LINE = re.compile(r"(?:[-*] |\d+\. )?(?:\*\*)?(U|C|A|User|Call|Assistant)(?:\*\*)?:(?:\*\*)?(.*)")


@dataclass
class Draft:
    """One turn as it was written. ``broken``: Whether a line that has no mark follows its text."""

    text: str
    calls: list[str] = field(default_factory=list)
    reply: str = ""
    broken: bool = False


def read_drafts(text: str) -> list[list[Draft]]:
    """The turns of each chat. Headings divide chats, or blank lines if there are no headings."""
    lines = [line.strip() for line in _THOUGHTS.sub("", text).split("\n")]
    headed = any(map(_HEADING.fullmatch, lines))
    chats: list[list[Draft]] = [[]]
    for line in lines:
        chat, found = chats[-1], _LINE.fullmatch(line)
        mark, rest = (found[1][0], found[2].strip()) if found else ("", "")
        if _HEADING.fullmatch(line) if headed else not line:
            chats.append([])
        elif mark == "U":
            chat.append(Draft(rest))
        elif chat and mark == "C":
            chat[-1].calls.append(rest.strip("`"))
        elif chat and mark == "A":
            chat[-1].reply = f"{chat[-1].reply} {rest}".strip()
        elif chat and line and not chat[-1].calls:
            chat[-1].broken = True
    return [chat for chat in chats if chat]
