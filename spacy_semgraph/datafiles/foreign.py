"""Recognise JSON that holds no pairs, but is easily given in their place."""

from collections.abc import Sequence
from typing import Any

from ..notations import looks_like_program
from .grid import SAMPLE_ROWS
from .names import PROGRAM, TEXT, Match

TOOLS = (
    "The file holds tool definitions, not sentences with their programs. "
    "Pass it with --grammar, beside a file of pairs or a chat log."
)
_TO_RASA = "which is not read. Write its examples as Rasa NLU YAML, or as sentences and programs."
_ENVELOPES = {
    *("tools", "functions", "function", "functionDeclarations", "function_declarations"),
    *("result", "toolSpec", "toolConfig"),
}
_SETTINGS = {"tool_choice", "toolChoice", "tool_config", "cache_control", "_meta"}
_SCHEMAS = (
    *("parameters", "input_schema", "inputSchema"),
    *("parametersJsonSchema", "parameters_json_schema"),
)


def name_foreign(values: Sequence[Any]) -> str | None:
    """Why a file with these top-level values is refused, if they are of a known other kind."""
    if _holds_tools(list(values[:SAMPLE_ROWS])):
        return TOOLS
    match values:
        case [{"interactionModel": dict()} | {"languageModel": {"intents": list()}}]:
            return f"The file is an Alexa interaction model, {_TO_RASA}"
        case [[{"data": [{"text": _, "userDefined": _}, *_]}, *_]]:
            return f"The file is Dialogflow JSON, {_TO_RASA}"
        case [{"intents": dict(intents)} | dict(intents)] if any(map(_is_snips, intents.values())):
            return f"The file is Snips JSON, {_TO_RASA}"
    return None


def _is_snips(intent: Any) -> bool:
    match intent:
        case {"utterances": [utterance, *_]} | [utterance, *_]:
            match utterance:
                case {"data": [{"text": str()}, *_], **others}:
                    return not others
    return False


def _holds_tools(value: Any) -> bool:
    """Whether a value is tool definitions, in any envelope, with no sentence or program beside."""
    if isinstance(value, list):
        # A vendor's own tool has a type, and neither a description nor a schema.
        found = [(_holds_tools(item), item) for item in value[:SAMPLE_ROWS]]
        typed = sum(is_tool or (isinstance(i, dict) and "type" in i) for is_tool, i in found)
        return any(is_tool for is_tool, _ in found) and 2 * typed >= len(found)
    if not isinstance(value, dict) or not value:
        return False
    if any(TEXT.match(key) >= Match.LOOSE or PROGRAM.match(key) is Match.SURE for key in value):
        return False
    words = (text for key, text in value.items() if isinstance(text, str) and key != "description")
    if any(map(looks_like_program, words)):
        return False
    if isinstance(value.get("name"), str):
        others = value.keys() - {"name", "type", "title", "strict"}
        return _has_schema(value) or (bool(others) and others <= {"description", *_SCHEMAS})
    inner = {key for key, item in value.items() if item and isinstance(item, list | dict)}
    if inner - _SETTINGS <= _ENVELOPES:
        return any(_holds_tools(value[key]) for key in inner & _ENVELOPES)
    return all(map(_has_schema, value.values()))  # by name


def _has_schema(tool: Any) -> bool:
    schemas = [tool.get(key) for key in _SCHEMAS] if isinstance(tool, dict) else []
    return any(
        isinstance(schema, dict)
        and ("description" in tool or not schema.keys().isdisjoint(("properties", "json", "type")))
        for schema in schemas
    )
