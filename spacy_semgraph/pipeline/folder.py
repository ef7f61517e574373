"""The pipeline's folder around a parser: its config, and the rows that are kept beside it.

spaCy writes the config as it was when the pipeline was made, and leaves other files in place.
It saves the components after the config, which is a parser's chance to put both right.
"""

import hashlib
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from spacy import util

from ..model.transformer import LOCAL_ENCODER, is_path

ROWS = "rows"
"""The folder beside a model that holds, for each model, a folder of the rows that it learned."""

_FILES = ("train", "dev", "grammar", "catalog")


def is_model(folder: Path) -> bool:
    saved = any((folder / name).exists() for name in ("tokenizer", "vocab"))
    return saved and (folder / "meta.json").is_file() and (folder / "config.cfg").is_file()


def fit_config(keys: Iterable[str]) -> bool:
    """Whether a config file can have these keys. It would read ``IN:STOP`` as ``IN``."""
    return all(re.fullmatch(r"\w[^:=\n]*", key) for key in keys)


def update_config(folder: Path, name: str, settings: Mapping[str, Any]) -> None:
    """Write a parser's changed settings into the saved config, and take its paths out."""
    config = util.load_config(folder / "config.cfg", interpolate=False)
    own = config["components"].get(name, {})
    own.update(settings)
    resolved = config.interpolate()["components"].get(name, {})
    if is_path(resolved.get("model", {}).get("tok2vec", {}).get("name")):
        own["model"]["tok2vec"]["name"] = LOCAL_ENCODER
    paths, needed = config.get("paths", {}), str([config["nlp"], config["components"]])
    for key, value in paths.items():
        if (key in _FILES or is_path(value)) and f"{{paths.{key}}}" not in needed:
            paths[key] = None
    _drop_paths(config.get("corpora", {}))
    _drop_paths(config.get("initialize", {}).get("components", {}).get(name, {}))
    config.to_disk(folder / "config.cfg")


def _drop_paths(section: dict[str, Any]) -> None:
    for key, value in section.items():
        if isinstance(value, dict):
            _drop_paths(value)
        elif key in ("path", *_FILES) and isinstance(value, str) and not value.startswith("${"):
            section[key] = None


def keep_rows(model: Path, files: Mapping[str, bytes]) -> str:
    """Write files of rows beside a model's folder. Returns the name that finds them again."""
    name = hashlib.sha256(b"".join(files[key] for key in sorted(files))).hexdigest()[:12]
    folder = model.resolve().parent / ROWS / name
    folder.mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        if not (folder / file).exists():
            staging = folder / f".{file}"
            staging.write_bytes(content)
            staging.rename(folder / file)
    return name


def find_rows(model: Path, name: str | None) -> Path | None:
    """The folder of a model's rows. A model that names none may have them inside."""
    folder = model.resolve().parent / ROWS / name if name else model / ROWS
    return folder if (folder / "train.spacy").is_file() else None


def move_rows_out(model: Path) -> str | None:
    """Move the rows that an earlier model has left inside this folder, and give their name."""
    if (inside := find_rows(model, None)) is None:
        return None
    name = keep_rows(model, {path.name: path.read_bytes() for path in inside.glob("*.spacy")})
    for path in inside.iterdir():
        shutil.move(path, model.resolve().parent / ROWS / name / path.name)
    inside.rmdir()
    return name
