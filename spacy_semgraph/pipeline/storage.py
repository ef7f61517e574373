"""The stored form of a parser: its version, and errors that name the damaged part."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import srsly
from thinc.api import Model

from ..errors import FormatVersionError, ModelError, check_format_version

FORMAT_VERSION = 1

_Reader = Callable[[bytes], object]


def write_cfg(cfg: dict[str, Any]) -> bytes:
    return str(srsly.json_dumps({**cfg, "version": FORMAT_VERSION}, indent=2)).encode()


def read_cfg(data: bytes) -> dict[str, Any]:
    cfg: Any = srsly.json_loads(data)
    check_format_version(cfg.pop("version", None), FORMAT_VERSION, "The stored parser")
    return dict(cfg)


def read_model(model: Model, data: bytes) -> None:
    """Load weights, after checking the two ways in which they could reach outside themselves."""
    message: Any = srsly.msgpack_loads(data)
    for shim in _shims(message):
        files = shim.get("tokenizer") or {}
        for name in files:
            if {PurePosixPath(name).name, PureWindowsPath(name).name} != {name}:
                raise ValueError(f"the tokenizer's file name {name!r} is a path")
        if set(files.get("kwargs", ())) - {"use_fast"}:
            raise ValueError("the tokenizer has settings that could run code")
    model.from_dict(message)


def _shims(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for shims in message["shims"]:
        yield from map(srsly.msgpack_loads, shims)  # type: ignore[misc]


def guard(read: _Reader, name: str) -> _Reader:
    def guarded(data: bytes) -> object:
        try:
            return read(data)
        except FormatVersionError:
            raise
        except Exception as error:  # each library has its own ways to fail on bad bytes
            cause = f"{type(error).__name__}: {error}"[:300]
            raise ModelError(f"{name} is damaged, or does not fit the config ({cause}).") from error

    return guarded


def from_file(read: _Reader) -> Callable[[Path], object]:
    def read_file(path: Path) -> object:
        try:
            data = path.read_bytes()
        except OSError as error:
            raise ModelError(f"Cannot read {path}: {error.strerror}.") from error
        return guard(read, str(path))(data)

    return read_file


def to_file(write: Callable[[], bytes]) -> Callable[[Path], object]:
    return lambda path: path.write_bytes(write())
