"""The stored form of a parser. docs/architecture.md describes it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, Self

import srsly
from spacy import util
from spacy.pipeline import TrainablePipe

from ..errors import FormatVersionError, ModelError, check_format_version
from ..inference import Calibration, Inventory
from ..inference.graphs import GraphInventory

FORMAT_VERSION = 1

_PARTS = ("cfg", "inventory", "calibration", "model")


class StoredPipe(TrainablePipe):
    """A pipe's inventory, calibration and weights. Loading them runs no code."""

    cfg: dict[str, Any]

    def _reset(self, inventory: Inventory | GraphInventory | None) -> None:
        self._inventory = inventory
        self._calibration = Calibration()

    @property
    def inventory(self) -> Inventory | GraphInventory:
        if self._inventory is None:
            raise ModelError(
                f"The component {self.name!r} is not trained. Train one with `spacy semgraph "
                "train FILE --output DIR`, and add it with `nlp.add_pipe('semgraph', "
                "source=spacy.load('DIR/model-best'))`. To train in code, call "
                "`nlp.initialize(lambda: examples)` and then `nlp.update(examples)`."
            )
        return self._inventory

    @property
    def label_data(self) -> dict[str, Any] | None:
        return self._inventory.to_dict() if self._inventory else None

    def _set_heads(self) -> None:
        self.model.attrs["set_heads"](self.model, self.inventory.sizes, self.cfg["width"])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        writers: dict[str, Any] = {part: partial(self._write, part) for part in _PARTS}
        writers["vocab"] = lambda: self.vocab.to_bytes(exclude=exclude)
        return util.to_bytes(writers, exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        readers: dict[str, Any] = {part: partial(self._read, part, repr(part)) for part in _PARTS}
        readers["vocab"] = lambda data: self.vocab.from_bytes(data, exclude=exclude)
        util.from_bytes(bytes_data, readers, exclude)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        writers: dict[str, Callable] = dict.fromkeys(_PARTS, self._write_file)
        writers["vocab"] = lambda folder: self.vocab.to_disk(folder, exclude=exclude)
        util.to_disk(path, writers, exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        readers: dict[str, Callable] = dict.fromkeys(_PARTS, self._read_file)
        readers["vocab"] = lambda folder: self.vocab.from_disk(folder, exclude=exclude)
        util.from_disk(path, readers, exclude)
        return self

    def _write_file(self, path: Path) -> None:
        path.write_bytes(self._write(path.name))

    def _read_file(self, path: Path) -> None:
        try:
            data = path.read_bytes()
        except OSError as error:
            raise ModelError(f"Cannot read {path}: {error.strerror}.") from error
        self._read(path.name, str(path), data)

    def _write(self, part: str) -> bytes:
        if part == "cfg":
            return str(srsly.json_dumps({**self.cfg, "version": FORMAT_VERSION})).encode()
        if part == "inventory":
            return str(srsly.json_dumps(self.label_data)).encode()
        if part == "calibration":
            return bytes(srsly.msgpack_dumps(self._calibration.to_dict()))
        return bytes(self.model.to_bytes())

    def _read(self, part: str, name: str, data: bytes) -> None:
        try:
            as_json = part in ("cfg", "inventory")
            content: Any = srsly.json_loads(data) if as_json else srsly.msgpack_loads(data)
            if part == "cfg":
                check_format_version(content.pop("version", None), FORMAT_VERSION, "The parser")
                self.cfg.update(content)
            elif part == "inventory":
                self._reset(content and read_inventory(content))
                if content:
                    self._set_heads()
            elif part == "calibration":
                self._calibration = Calibration.from_dict(content)
            else:
                _check_tokenizers(content)
                self.model.from_dict(content)
        except FormatVersionError:
            raise
        except Exception as error:  # each library has its own ways to fail on bad bytes
            cause = f"{type(error).__name__}: {error}"[:300]
            raise ModelError(f"{name} is damaged, or does not fit the config ({cause}).") from error


def read_inventory(data: Mapping[str, Any]) -> Inventory | GraphInventory:
    return Inventory.from_dict(data) if "grammar" in data else GraphInventory.from_dict(data)


def _check_tokenizers(message: dict[str, Any]) -> None:
    """spacy-transformers trusts the file names and settings that are stored with a tokenizer."""
    for data in (data for shims in message["shims"] for data in shims):
        shim: Any = srsly.msgpack_loads(data)
        files = shim.get("tokenizer") or {}
        for name in files:
            if {PurePosixPath(name).name, PureWindowsPath(name).name} != {name}:
                raise ValueError(f"the tokenizer's file name {name!r} is a path")
        if set(files.get("kwargs", ())) - {"use_fast"}:
            raise ValueError("the tokenizer has settings that could run code")
