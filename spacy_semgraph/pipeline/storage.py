"""The stored form of a parser. docs/architecture.md describes it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, Self

import numpy as np
import srsly
from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe

from ..errors import FormatVersionError, ModelError, check_format_version
from ..inference import Calibration, Inventory
from ..inference.graphs import GraphInventory
from ..model import forget_paths
from . import folder
from .reader import Reader
from .upgrade import upgrade

FORMAT_VERSION = 2

_PARTS = ("cfg", "inventory", "calibration", "reader", "sentences", "model")
_SINCE = {"reader": 2, "sentences": 2}
_SETTINGS = (
    *("sentences", "threshold", "max_length", "time_budget"),
    *("encoder_rate", "recombination", "freezing"),
)


class StoredPipe(TrainablePipe):
    """A pipe's inventory, calibration and weights. Loading them runs no code."""

    cfg: dict[str, Any]

    def _settle_in(self, nlp: Language) -> None:
        """Note the pipeline that made the pipe, and the settings that its config gave."""
        self._reader: Reader | Language = nlp
        self._configured = {name: getattr(self, name) for name in _SETTINGS}
        self._sentences: set[int] = set()
        self._version = FORMAT_VERSION
        self._origin: Path | None = None

    def _reset(self, inventory: Inventory | GraphInventory | None) -> None:
        self._inventory = inventory
        self._calibration = Calibration()

    @property
    def calibration(self) -> Calibration:
        return self._calibration

    @property
    def reader(self) -> Reader:
        """Until one is trained or loaded, the parser reads as its first pipeline does."""
        if isinstance(self._reader, Language):
            self._reader = Reader.like(self._reader)
        return self._reader

    @property
    def inventory(self) -> Inventory | GraphInventory:
        if self._inventory is None:
            raise ModelError(
                f"The component {self.name!r} is not trained. Train one with `spacy semgraph "
                "train FILE --output DIR`, and add it with `nlp.add_pipe('semgraph', "
                "source=spacy.load('DIR/model-best'))`. To train it alone in code, take "
                f"`parser = nlp.get_pipe({self.name!r})`, and call `parser.initialize(lambda: "
                "examples)` and then `parser.update(examples, sgd=optimizer)`."
            )
        return self._inventory

    @property
    def label_data(self) -> dict[str, Any] | None:
        return self._inventory.to_dict() | {"version": FORMAT_VERSION} if self._inventory else None

    def _set_heads(self) -> None:
        self.model.attrs["set_heads"](self.model, self.inventory.sizes, self.cfg["width"])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        writers: dict[str, Any] = {part: partial(self._write, part) for part in _PARTS}
        writers["vocab"] = lambda: self.vocab.to_bytes(exclude=[*exclude, "strings"])
        return util.to_bytes(writers, exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        readers: dict[str, Any] = {part: partial(self._read, part, repr(part)) for part in _PARTS}
        readers["vocab"] = lambda data: self.vocab.from_bytes(data, exclude=exclude)
        util.from_bytes(bytes_data, readers, exclude)
        _ = self.reader
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        pipeline, changed = Path(path).parent, self._changed()
        if Path(path).name == self.name and folder.is_model(pipeline):
            folder.update_config(pipeline, self.name, changed)
            rows, changed = folder.move_rows_out(pipeline), {}
            if rows and self._origin == pipeline.resolve():
                self.cfg.setdefault("rows", rows)
        writers: dict[str, Callable] = {
            part: lambda file: file.write_bytes(self._write(file.name, changed)) for part in _PARTS
        }
        writers["vocab"] = lambda own: self.vocab.to_disk(own, exclude=exclude)
        util.to_disk(path, writers, exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        readers: dict[str, Callable] = dict.fromkeys(_PARTS, self._read_file)
        readers["vocab"] = lambda own: self.vocab.from_disk(own, exclude=exclude)
        util.from_disk(path, readers, exclude)
        self._origin, _ = Path(path).resolve().parent, self.reader
        return self

    def _changed(self) -> dict[str, Any]:
        """The settings that were assigned after the config was read."""
        now = {name: getattr(self, name) for name in _SETTINGS}
        return {name: value for name, value in now.items() if value != self._configured[name]}

    def _read_file(self, path: Path) -> None:
        if self._version < _SINCE.get(path.name, 1):
            return
        try:
            data = path.read_bytes()
        except OSError as error:
            raise ModelError(f"Cannot read {path}: {error.strerror}.") from error
        self._read(path.name, str(path), data)

    def _write(self, part: str, settings: Mapping[str, Any] | None = None) -> bytes:
        """settings: Those that no config holds. By default, all that were changed."""
        if part == "cfg":
            settings = self._changed() if settings is None else settings
            cfg = {**self.cfg, "settings": settings, "version": FORMAT_VERSION}
            return str(srsly.json_dumps(cfg)).encode()
        if part == "inventory":
            return str(srsly.json_dumps(self.label_data)).encode()
        if part == "model":
            forget_paths(self.model)
            return bytes(self.model.to_bytes())
        if part == "sentences":
            return bytes(srsly.msgpack_dumps(np.array(sorted(self._sentences), dtype=np.uint32)))
        held = self.calibration if part == "calibration" else self.reader
        return bytes(srsly.msgpack_dumps(held.to_dict()))

    def _read(self, part: str, name: str, data: bytes) -> None:
        try:
            as_json = part in ("cfg", "inventory")
            content: Any = srsly.json_loads(data) if as_json else srsly.msgpack_loads(data)
            if part == "cfg":
                check_format_version(content.get("version"), FORMAT_VERSION, "The parser")
                self._version, settings = content.pop("version"), content.pop("settings", {})
                for setting in settings.keys() & _SETTINGS:
                    setattr(self, setting, settings[setting])
                self.cfg = content
            elif part == "inventory":
                self._reset(content and read_inventory(content))
                if content:
                    self._set_heads()
            elif part == "calibration":
                current = self._version == FORMAT_VERSION
                content = content if current else upgrade(part, content)
                self._calibration = Calibration.from_dict(content)
            elif part == "reader":
                self._reader = Reader.from_dict(content)
            elif part == "sentences":
                self._sentences = set(content.tolist())
            else:
                _check_tokenizers(content)
                self.model.from_dict(content)
        except FormatVersionError:
            raise
        except Exception as error:  # each library has its own ways to fail on bad bytes
            cause = f"{type(error).__name__}: {error}"[:300]
            raise ModelError(f"{name} is damaged, or does not fit the config ({cause}).") from error


def read_inventory(data: Mapping[str, Any]) -> Inventory | GraphInventory:
    """From a stored part, or from ``label_data``."""
    check_format_version(version := data.get("version", 1), FORMAT_VERSION, "The label data")
    data = data if version == FORMAT_VERSION else upgrade("inventory", data)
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
