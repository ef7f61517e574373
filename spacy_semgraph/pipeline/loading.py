"""Open a saved pipeline."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import ModelError, SemGraphError


def load_pipeline(name: str | Path, overrides: Mapping[str, Any] | None = None) -> Language:
    """Load a package, a model's folder, or the ``model-best`` in a training run's folder."""
    if Path(name, "model-best").is_dir() and not Path(name, "config.cfg").exists():
        name = str(Path(name) / "model-best")
    try:
        return spacy.load(name, config=dict(overrides or {}))
    except SemGraphError:
        raise
    except Exception as error:  # spaCy's own files fail in many ways
        raise ModelError(f"Cannot load the model {name}: {error}") from error
