"""Read the calls and results that open models write into their text, between tags."""

import re
from collections.abc import Iterator

from ..jsontext import as_text
from .plain import ASSISTANT, TOOL, USER, Part, Result
from .values import decoded, read_calls

# The last tag may be left open, where its end was the model's signal to stop.
_OF_ASSISTANT = re.compile(r"<(tool_call|think)>(.*?)(?:</\1>|\Z)", re.DOTALL)
_OF_TOOL = re.compile(r"<(tool_response)>(.*?)(?:</\1>|\Z)", re.DOTALL)
_TAGS = {ASSISTANT: _OF_ASSISTANT, USER: _OF_TOOL, TOOL: _OF_TOOL}


def read_tags(text: str, role: str) -> Iterator[Part]:
    """Split a text into words, calls and results. A system's tags only show how to write them."""
    position = 0
    for match in _TAGS[role].finditer(text) if role in _TAGS else ():
        yield text[position : match.start()]
        position = match.end()
        if match[1] == "tool_call":
            yield from read_calls(match[2])
        elif match[1] == "tool_response":
            yield _result(match[2].strip())
    yield text[position:]


def _result(text: str) -> Result:
    match decoded(text):
        case {"name": str(name), "content": content}:
            return Result(as_text(content), name=name)
    return Result(text)
