"""Have pydantic validate the records that are its own."""

from collections.abc import Callable, Iterator
from typing import Any

from pydantic import ValidationError

from .errors import ExecutionError
from .steps import Step, constant, failure


def is_validated(cls: object) -> bool:
    """Whether this is a model or a dataclass of pydantic's."""
    return hasattr(cls, "__pydantic_validator__")


def validating(cls: Any, label: str) -> Callable[..., Any]:
    """Makes an instance from keywords, and raises ``ExecutionError`` if pydantic refuses them."""

    def build(**fields: Any) -> Any:
        try:
            return cls(**fields)
        except ValidationError as error:
            raise ExecutionError(list(_faults(error, label))) from error

    return build


def ahead(step: Step) -> Step:
    """Build a record while the program is checked, unless it waits for a call's result."""
    if step.faults or step.makes_calls:
        return step
    try:
        return constant(step.run())
    except ExecutionError as error:
        return failure(*error.faults)


def _faults(error: ValidationError, label: str) -> Iterator[str]:
    for detail in error.errors():
        place = ", ".join(map(str, (label, *detail["loc"])))
        yield f"{place}: {detail['msg'].removeprefix('Value error, ').rstrip('.')}."
