"""Parse YAML into nodes. No Python object is ever constructed from its tags."""

import yaml

from . import limits
from .report import Report

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_documents(text: str, report: Report) -> list[yaml.Node]:
    """The root node of each document in ``text``."""
    try:
        _check_limits(text, report)
        return list(yaml.compose_all(text, Loader=_LOADER))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise report.error(f"Invalid YAML: {error.problem}.", line) from None
    except (yaml.YAMLError, UnicodeError):
        raise report.error("Invalid YAML: it holds a character that YAML forbids.") from None


def line_of(node: yaml.Node) -> int:
    return node.start_mark.line + 1


def members(node: yaml.Node) -> list[tuple[str, yaml.Node]]:
    """The members of a mapping, or none for any other node."""
    if not isinstance(node, yaml.MappingNode):
        return []
    return [(scalar(key), value) for key, value in node.value]


def scalar(node: yaml.Node | None) -> str:
    """A scalar as it was written (``no`` stays a word), or "" for any other node."""
    return node.value if isinstance(node, yaml.ScalarNode) else ""


def _check_limits(text: str, report: Report) -> None:
    """Go over the events first: composing recurses, and an alias multiplies what it names."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, Loader=_LOADER), 1):
        line = event.start_mark.line + 1 if event.start_mark else None
        if isinstance(event, yaml.AliasEvent):
            raise report.error("YAML aliases (*name) are not accepted. Write the value out.", line)
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        report.check_limit(depth, limits.MAX_DEPTH, "levels of nesting", line)
        report.check_limit(count, limits.MAX_YAML_VALUES, "YAML values")
