"""The stored form of a parser. docs/architecture.md describes it."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, Self

import numpy as np
import srsly
from pydantic import FiniteFloat, PositiveInt, TypeAdapter, ValidationError
from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe

from ..errors import FormatVersionError, ModelError, SemGraphError, check_format_version
from ..model.parser import set_heads
from ..model.transformer import forget_paths
from ..parsers.confidence import Calibration
from ..parsers.formalism import Formalism
from . import folder
from .formalisms import read_formalism
from .reader import Reader
from .upgrade import upgrade

FORMAT_VERSION = 2

_PARTS = ("cfg", "inventory", "calibration", "reader", "sentences", "model")
_CHECKSUMS = "checksums"
_SETTINGS: dict[str, TypeAdapter[Any]] = {
    **dict.fromkeys(["sentences", "freezing", "thesis_only"], TypeAdapter(bool)),
    **dict.fromkeys(
        ["threshold", "time_budget", "encoder_rate", "recombination", "near_misses"],
        TypeAdapter(FiniteFloat),
    ),
    "max_length": TypeAdapter(PositiveInt),
    "thresholds": TypeAdapter(dict[str, FiniteFloat]),
}


class StoredPipe(TrainablePipe):
    """A pipe's tables, calibration and weights. Loading them runs no code."""

    cfg: dict[str, Any]

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, _setting(name, value) if name in _SETTINGS else value)

    def _settle_in(self, nlp: Language) -> None:
        """Note the pipeline that made the pipe, and the settings that its config gave."""
        self._reader: Reader | Language = nlp
        self._configured = {name: copy(getattr(self, name)) for name in _SETTINGS}
        if not folder.fit_config(self._configured["thresholds"]):
            raise SemGraphError(
                "`thresholds` has a name that a config file cannot hold. Assign them instead: "
                f"`parser.thresholds = {self._configured['thresholds']!r}`."
            )
        self._sentences: set[int] = set()
        self._origin: Path | None = None

    def _reset(self, formalism: Formalism | None) -> None:
        self._formalism = formalism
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
    def formalism(self) -> Formalism:
        if self._formalism is None:
            raise ModelError(
                f"The component {self.name!r} is not trained. Train one with `spacy semgraph "
                "train FILE --output DIR`, and add it with `nlp.add_pipe('semgraph', "
                "source=spacy.load('DIR/model-best'))`. To train it alone in code, take "
                f"`parser = nlp.get_pipe({self.name!r})`, and call `parser.initialize(lambda: "
                "examples)` and then `parser.update(examples, sgd=optimizer)`."
            )
        return self._formalism

    @property
    def label_data(self) -> dict[str, Any] | None:
        if self._formalism is None:
            return None
        head = {"formalism": self.formalism.name, "version": FORMAT_VERSION}
        return head | self.formalism.to_dict()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        parts = self._sealed(exclude)
        writers: dict[str, Any] = {part: partial(parts.get, part) for part in parts}
        writers["vocab"] = lambda: self.vocab.to_bytes(exclude=[*exclude, "strings"])
        return util.to_bytes(writers, exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with _naming(Path(self.name)):
            parts: Any = srsly.msgpack_loads(bytes_data)
            if "vocab" in parts and "vocab" not in exclude:
                self.vocab.from_bytes(parts["vocab"], exclude=exclude)
        return self._load(parts, Path(self.name), exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        pipeline, changed = Path(path).parent, self._changed()
        if Path(path).name == self.name and folder.is_model(pipeline):
            fit = folder.fit_config(changed.get("thresholds", ()))
            unfit = {} if fit else {"thresholds": changed.pop("thresholds")}
            folder.update_config(pipeline, self.name, changed)
            rows, changed = folder.move_rows_out(pipeline), unfit
            if rows and self._origin == pipeline.resolve():
                self.cfg.setdefault("rows", rows)
        parts = self._sealed(exclude, changed)
        writers: dict[str, Callable] = dict.fromkeys(
            parts, lambda file: file.write_bytes(parts[file.name])
        )
        writers["vocab"] = lambda own: self.vocab.to_disk(own, exclude=exclude)
        util.to_disk(path, writers, exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if "vocab" not in exclude:
            self.vocab.from_disk(Path(path, "vocab"), exclude=exclude)
        self._origin = Path(path).resolve().parent
        files = filter(Path.is_file, (Path(path, part) for part in (*_PARTS, _CHECKSUMS)))
        return self._load({file.name: file.read_bytes() for file in files}, Path(path), exclude)

    def _changed(self) -> dict[str, Any]:
        """The settings that were assigned after the config was read."""
        now = {name: _setting(name, getattr(self, name)) for name in _SETTINGS}
        return {name: value for name, value in now.items() if value != self._configured[name]}

    def _sealed(
        self, exclude: Iterable[str], settings: Mapping[str, Any] | None = None
    ) -> dict[str, bytes]:
        """The parts, and one more that holds their checksums."""
        parts = {part: self._write(part, settings) for part in _PARTS if part not in exclude}
        checksums = {part: zlib.crc32(data) for part, data in parts.items()}
        return parts | {_CHECKSUMS: str(srsly.json_dumps(checksums)).encode()}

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

    def _load(self, stored: dict[str, bytes], place: Path, exclude: Iterable[str]) -> Self:
        """It empties ``stored``, so that one copy fewer of the weights is held."""
        parts = {}
        for part in (part for part in _PARTS if part in stored):
            with _naming(place / part):
                load = srsly.json_loads if part in ("cfg", "inventory") else srsly.msgpack_loads
                parts[part] = load(stored[part])
        with _naming(place / "cfg"):
            version = parts["cfg"].pop("version")
            check_format_version(version, FORMAT_VERSION, "The parser")
        with _naming(place / _CHECKSUMS):
            recorded: Any = srsly.json_loads(stored.get(_CHECKSUMS, b"{}"))
            checksums = {part: recorded[part] for part in recorded.keys() - set(exclude)}
        for part, checksum in checksums.items():
            with _naming(place / part):
                if zlib.crc32(stored[part]) != checksum:
                    raise ValueError("its checksum is not the one that was saved")
        stored.clear()
        with _naming(place):
            parts = upgrade(parts, version)
        for part in (part for part in _PARTS if part not in exclude):
            with _naming(place / part):
                self._take(part, parts[part])
        return self

    def _take(self, part: str, content: Any) -> None:
        if part == "cfg":
            settings = content.pop("settings")
            for name in settings.keys() & _SETTINGS:
                setattr(self, name, settings[name])
            self.cfg = content
        elif part == "inventory":
            self._reset(content and read_formalism(content))
            if content:
                set_heads(self.model, self.formalism, self.cfg["width"], self.cfg["refuses"])
        elif part == "calibration":
            self._calibration = Calibration.from_dict(content)
        elif part == "reader":
            self._reader = self.reader if content is None else Reader.from_dict(content)
        elif part == "sentences":
            self._sentences = set(content.tolist())
        else:
            _check_tokenizers(content)
            self.model.from_dict(content)


def _setting(name: str, value: Any) -> Any:
    """The value in the type that the config wants. With another, a saved model would not load."""
    try:
        return _SETTINGS[name].validate_python(value)
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise SemGraphError(f"`{name}` cannot be {value!r:.80}. {cause}.") from None


@contextmanager
def _naming(place: Path) -> Iterator[None]:
    try:
        yield
    except FormatVersionError:
        raise
    except Exception as error:  # each library has its own ways to fail on bad bytes
        cause = f"{type(error).__name__}: {error}"[:300]
        message = f"{place} is missing or damaged, or does not fit the config ({cause})."
        raise ModelError(message) from error


def read_label_data(data: Mapping[str, Any]) -> Formalism:
    with _naming(Path("labels")):
        check_format_version(version := data.get("version", 1), FORMAT_VERSION, "The label data")
        return read_formalism(upgrade({"inventory": data}, version)["inventory"])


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
