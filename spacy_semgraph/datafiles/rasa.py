"""Read Rasa's NLU training data as TOP programs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from ..notations import escape_top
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
_KEEPS_LINES = ("|", '"', "'")
_KINDS = ("intent", "synonym", "regex", "lookup")
_UNUSED_ITEMS = {"regex": "regexes", "lookup": "lookup tables"}

Unused = defaultdict[str, dict[str, None]]  # names by kind, in order


class _Entity(NamedTuple):
    """``value`` is "" where the annotation gives none."""

    label: str
    value: str


class _Part(NamedTuple):
    """A run of an example's words, and the entities that it is annotated with."""

    words: str
    entities: Sequence[_Entity] = ()


class _Example(NamedTuple):
    line: int
    intent: str
    parts: list[_Part]


@dataclass
class _Data:
    examples: list[_Example] = field(default_factory=list)
    listed: list[tuple[int, str, str]] = field(default_factory=list)  # line, synonym, value
    unused: Unused = field(default_factory=lambda: defaultdict(dict))


def is_rasa(text: str, suffix: str) -> bool:
    return suffix in (".yml", ".yaml") or _NLU_KEY.search(text, 0, 2**16) is not None


def read_rasa(text: str, report: Report) -> None:
    """Add a row for each example of each intent."""
    report.check_limit(text.count("\n"), limits.MAX_ROWS, "rows")
    sections = [member for root in read_documents(text, report) for member in members(root)]
    data = _Data()
    for key, section in sections:
        if key == "nlu" and isinstance(section, yaml.SequenceNode):
            for item in section.value:
                _read_item(item, data, report)
        elif key == "nlu" and members(section):
            report.problem(line_of(section), "Expected a list under 'nlu'.")
        elif key != "version":
            data.unused["sections"][key] = None
    if not data.examples and not report.table.problems:
        raise report.error("Expected Rasa NLU data: an 'nlu' list of intents with examples.")
    synonyms = _synonyms(data)
    examples = [_resolve(example, synonyms, report) for example in data.examples]
    good = [example for example in examples if example]
    for example in [*good, *_show_synonyms(good, data.listed, report)]:
        report.pair(example.line, "".join(part.words for part in example.parts), _to_top(example))
    for kind, names in data.unused.items():
        report.note(f"Did not use these {kind}: {show_all(names)}")


def _read_item(item: yaml.Node, data: _Data, report: Report) -> None:
    fields = dict(members(item))
    kinds = [kind for kind in _KINDS if scalar(fields.get(kind)).strip()]
    if len(kinds) != 1 or len(fields) < len(members(item)):
        report.problem(line_of(item), "Expected an item with one 'intent' and its 'examples'.")
        return
    kind, name = kinds[0], scalar(fields[kinds[0]]).strip()
    if kind in _UNUSED_ITEMS:
        data.unused[_UNUSED_ITEMS[kind]][name] = None
        return
    unused_keys = [key for key in fields if key not in (kind, "examples")]
    examples = list(_examples(fields.get("examples"), unused_keys, report))
    if not examples:
        report.problem(line_of(item), f"The {kind} {show(name)} has no examples.")
    for key in unused_keys:
        data.unused["keys"][key] = None
    for line, example in examples:
        if cause := cell_fault(example.strip(), "sentence"):
            report.problem(line, cause)
        elif kind == "synonym":
            data.listed.append((line, example.strip(), name))
        else:
            try:
                data.examples.append(_Example(line, name, list(_parts(example, data.unused))))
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
    elif isinstance(node, yaml.ScalarNode) and node.style not in _KEEPS_LINES and node.value:
        report.problem(line_of(node), "Expected 'examples: |' and one example a line below it.")
    elif node is not None:
        is_block = getattr(node, "style", None) == "|"
        for number, content in enumerate(scalar(node).split("\n"), 1):
            line, content = line_of(node) + number * is_block, content.strip()
            if content.startswith("-"):
                yield line, content[1:]
            elif content and not content.startswith("#"):
                report.problem(line, "An example must start with '- '.")


def _parts(example: str, unused: Unused) -> Iterator[_Part]:
    """Raises ValueError."""
    position = 0
    for match in _ENTITY.finditer(example):
        yield _Part(example[position : match.start()])
        yield _Part(match["words"], list(_entities(match, unused)))
        position = match.end()
    yield _Part(example[position:])


def _entities(match: re.Match[str], unused: Unused) -> Iterator[_Entity]:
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
    for fields in annotation if isinstance(annotation, list) else [annotation]:
        if not isinstance(fields, dict) or not match["words"].strip():
            raise bad
        entity, role, group, value = (
            as_text(fields.pop(key, None)).strip() for key in ("entity", "role", "group", "value")
        )
        if not entity:
            raise bad
        for key in fields:
            unused["parts of entity annotations"][key] = None
        label = ".".join(filter(None, [entity, role, group and f"group_{group}"]))
        yield _Entity(_label(label), value)


def _key(words: str) -> str:
    return words.strip().lower()


def _synonyms(data: _Data) -> dict[str, set[str]]:
    """The values of each phrase. As in Rasa, one annotation's value holds for all examples."""
    synonyms = defaultdict(set)
    for _, words, value in data.listed:
        synonyms[_key(words)].add(value)
    for part in (part for example in data.examples for part in example.parts):
        for entity in part.entities:
            if entity.value not in ("", part.words.strip()):
                synonyms[_key(part.words)].add(entity.value)
    return dict(synonyms)


def _resolve(example: _Example, synonyms: dict[str, set[str]], report: Report) -> _Example | None:
    """The example with a value for every entity, or None if one could have several."""
    parts = []
    for words, entities in example.parts:
        values = synonyms.get(_key(words), {words.strip()})
        if len(values) > 1 and not all(entity.value for entity in entities):
            cause = f"{show(words)} is a synonym of {show_all(sorted(values))}."
            report.problem(example.line, f"{cause} Give the entity its 'value'.")
            return None
        parts.append(_Part(words, [_Entity(e.label, e.value or min(values)) for e in entities]))
    return example._replace(parts=parts)


def _show_synonyms(
    examples: Sequence[_Example], listed: Sequence[tuple[int, str, str]], report: Report
) -> list[_Example]:
    """For each listed synonym that no example says, an example of its value that says it."""
    said, by_value = set(), {}
    for example in examples:
        for at, part in enumerate(example.parts):
            for entity in part.entities:
                said.add((_key(part.words), _key(entity.value)))
                by_value[_key(entity.value)] = (example, at)
    added = []
    for line, words, value in listed:
        if (_key(words), _key(value)) in said:
            continue
        if _key(value) not in by_value:
            cause = f"No example has an entity with the value {show(value)}, so its synonym"
            report.problem(line, f"{cause} {show(words)} cannot be learned. Add one.")
            continue
        example, at = by_value[_key(value)]
        parts = list(example.parts)
        parts[at] = _Part(words, [entity._replace(value=value) for entity in parts[at].entities])
        added.append(_Example(line, example.intent, parts))
    report.note("Made an example for each synonym that had none", [e.line for e in added])
    return added


def _to_top(example: _Example) -> str:
    pieces = [f"[IN:{_label(example.intent)}"]
    for words, entities in example.parts:
        slots = [f"[SL:{label} {escape_top(value)} ]" for label, value in entities]
        pieces += slots or [escape_top(words)]
    return " ".join(filter(None, [*pieces, "]"]))


def _label(name: str) -> str:
    return _NOT_IN_LABEL.sub("_", name)
