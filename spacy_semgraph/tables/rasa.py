"""Read Rasa's NLU training data as TOP programs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import yaml

from ..formats import escape_top
from . import limits
from .jsontext import as_text, parse_value
from .report import Report, cell_fault, show, show_all
from .yamltext import line_of, members, read_documents, scalar

_NLU_KEY = re.compile(r"""^["']?nlu["']? *+:\s*+(?:#[^\n]*+\s*+)*+-""", re.MULTILINE)
_ENTITY = re.compile(
    r"""\[(?P<words>[^\[\]]*+)\]
    (?: \((?P<short>[^()]*+)\) | (?P<long>\{[^{}]*+\} | \[\s*+\{[^\[\]]*+\]) | (?P<open>[({]) )""",
    re.VERBOSE,
)
_NOT_IN_LABEL = re.compile(r"[\s\[\]\\]+")
_UNUSED_ITEMS = {"synonym": "synonyms", "regex": "regexes", "lookup": "lookup tables"}

Unused = defaultdict[str, dict[str, None]]  # names by kind, in order


def is_rasa(text: str, suffix: str) -> bool:
    return suffix in (".yml", ".yaml") or _NLU_KEY.search(text, 0, 2**16) is not None


def read_rasa(text: str, report: Report) -> None:
    """Add a row for each example of each intent."""
    report.check_limit(text.count("\n"), limits.MAX_ROWS, "rows")
    sections = [member for root in read_documents(text, report) for member in members(root)]
    unused: Unused = defaultdict(dict)
    for key, section in sections:
        if key == "nlu" and isinstance(section, yaml.SequenceNode):
            for item in section.value:
                _read_item(item, unused, report)
        elif key != "version":
            unused["sections"][key] = None
    if not report.table.rows and not report.table.problems:
        raise report.error("Expected Rasa NLU data: an 'nlu' list of intents with examples.")
    for kind, names in unused.items():
        report.note(f"Did not use these {kind}: {show_all(names)}")


def _read_item(item: yaml.Node, unused: Unused, report: Report) -> None:
    fields = dict(members(item))
    if kind := next((kind for kind in _UNUSED_ITEMS if kind in fields), None):
        unused[_UNUSED_ITEMS[kind]][scalar(fields[kind])] = None
        return
    intent = scalar(fields.get("intent")).strip()
    if not intent or len(fields) < len(members(item)):
        report.problem(line_of(item), "Expected an item with one 'intent' and its 'examples'.")
        return
    unused_keys = [key for key in fields if key not in ("intent", "examples")]
    examples = list(_examples(fields.get("examples"), unused_keys, report))
    if not examples:
        report.problem(line_of(item), f"The intent {show(intent)} has no examples.")
    for key in unused_keys:
        unused["keys"][key] = None
    for line, example in examples:
        try:
            report.pair(line, *_to_top(intent, example, unused))
        except ValueError as error:
            report.problem(line, str(error))


def _examples(
    node: yaml.Node | None, unused_keys: list[str], report: Report
) -> Iterator[tuple[int, str]]:
    if isinstance(node, yaml.SequenceNode):
        for child in node.value:
            fields = dict(members(child))
            unused_keys += [key for key in fields if key != "text"]
            yield line_of(child), scalar(fields.get("text", child))
    elif isinstance(node, yaml.ScalarNode) and node.style != "|" and node.value:
        report.problem(line_of(node), "Expected 'examples: |' and one example a line below it.")
    elif node is not None:
        for line, content in enumerate(scalar(node).split("\n"), line_of(node) + 1):
            content = content.strip()
            if content.startswith("-"):
                yield line, content[1:]
            elif content and not content.startswith("#"):
                report.problem(line, "An example must start with '- '.")


def _to_top(intent: str, example: str, unused: Unused) -> tuple[str, str]:
    """The plain sentence of an annotated example, and its program. Raises ValueError."""
    if cause := cell_fault(example.strip(), "sentence"):
        raise ValueError(cause)
    text, program, position = "", [f"[IN:{_label(intent)}"], 0
    for match in _ENTITY.finditer(example):
        before, words = example[position : match.start()], match["words"]
        text += before + words
        program += [escape_top(before), f"[SL:{_slot(match, unused)}", escape_top(words), "]"]
        position = match.end()
    program += [escape_top(example[position:]), "]"]
    return text + example[position:], " ".join(filter(None, program))


def _slot(match: re.Match[str], unused: Unused) -> str:
    """An annotation's label: ``entity``, or ``entity.role``."""
    bad = ValueError(f"Cannot read the entity annotation {show(match.group())}.")
    annotation: Any = None
    if match["short"] is not None:
        entity, _, value = match["short"].partition(":")
        annotation = {"entity": entity, "value": value}
    elif match["long"] is not None:
        try:
            annotation = parse_value(match["long"])
        except ValueError:
            raise bad from None
    first, *others = annotation if isinstance(annotation, list) else [annotation]
    if not isinstance(first, dict) or not match["words"].strip():
        raise bad
    entity, role = (as_text(first.get(key)).strip() for key in ("entity", "role"))
    if not entity:
        raise bad
    for key in first:
        if key not in ("entity", "role") and first[key] not in ("", None, match["words"]):
            unused["parts of entity annotations"][key] = None
    if others:
        unused["second labels, on the words"][match["words"]] = None
    return _label(f"{entity}.{role}" if role else entity)


def _label(name: str) -> str:
    return _NOT_IN_LABEL.sub("_", name)
