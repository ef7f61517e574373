"""What the fields of a pydantic model mean, whether it is a class or source text."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeGuard

from pydantic import AliasChoices, AliasPath, BaseModel, PydanticUserError

from .algebra import one_of, rewrite_all
from .hints import Hint, Named, Scalar, Words

_PACKAGES = {"pydantic", "pydantic_core", "ipaddress", "pathlib", "uuid"}
_TEXTS = (
    *("EmailStr", "NameEmail", "SecretStr", "AnyUrl", "AnyHttpUrl", "HttpUrl"),
    *("UUID", *(f"UUID{version}" for version in range(1, 9))),
    *("Path", "FilePath", "DirectoryPath", "NewPath"),
    *("IPv4Address", "IPv6Address", "IPvAnyAddress"),
)
_MADE_FROM: dict[str, Hint] = {
    **dict.fromkeys(_TEXTS, Scalar(str)),
    **dict.fromkeys(("AwareDatetime", "NaiveDatetime"), Words("datetime")),
    "PastDate": Words("date", prefer="past"),
    "FutureDate": Words("date", prefer="future"),
    "PastDatetime": Words("datetime", prefer="past"),
    "FutureDatetime": Words("datetime", prefer="future"),
}


def is_model(cls: object) -> TypeGuard[type[BaseModel]]:
    return isinstance(cls, type) and issubclass(cls, BaseModel) and cls is not BaseModel


def made_from(hint: Hint) -> Hint | None:
    """What pydantic makes an instance of this class from, if a program can give that."""
    if not isinstance(hint, Named):
        return None
    path = hint.key if isinstance(hint.key, str) else getattr(hint.key, "__module__", "")
    return _MADE_FROM.get(hint.name) if path.partition(".")[0] in _PACKAGES else None


def in_model(hint: Hint) -> Hint:
    """What a model's field of this type takes."""
    return rewrite_all(hint, lambda part: one_of([made_from(part) or part, part]))


def model_fields(cls: type[BaseModel]) -> Iterator[tuple[str, Any, bool]]:
    """The key, the annotation and whether it is required, of each field. Raises ``TypeError``."""
    try:
        cls.model_rebuild()
    except NameError as error:
        raise TypeError(f"{error.name} is not defined") from None
    except PydanticUserError as error:
        raise TypeError(error.message.rstrip(".")) from None
    for name, field in cls.model_fields.items():
        alias = field.validation_alias if cls.model_config.get("validate_by_alias", True) else None
        choices = alias.choices if isinstance(alias, AliasChoices) else [alias or name]
        key = next((choice for choice in choices if not isinstance(choice, AliasPath)), None)
        if key is None:
            raise TypeError(f"the alias of {name!r} is a path, and not one key")
        parts = (field.annotation, *field.metadata)
        yield key, Annotated[parts] if field.metadata else field.annotation, field.is_required()
