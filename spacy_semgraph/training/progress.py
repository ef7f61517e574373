"""The state of an unfinished run, from which the same command goes on."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language

from ..errors import ModelError
from ..pipeline.component import find_parser
from . import checkpoints

_STATE, _MOMENTS = "progress.json", "moments.safetensors"


@dataclass
class Progress:
    """The step of a run's last checkpoint, and its best score.

    job: A digest of the rows and the settings. Another job's state is never taken up.
    best: The folder of the run's best checkpoint.
    """

    folder: Path
    job: str
    best: Path
    step: int = 0
    top: float | None = None

    def save(self, nlp: Language) -> None:
        updater = find_parser(nlp).updater
        state = {"job": self.job, "step": self.step, "top": self.top, "frozen": [*updater.frozen]}
        state["best"] = self.best.name
        files = {_STATE: json.dumps(state).encode(), _MOMENTS: updater.to_bytes()}
        checkpoints.save(nlp, self.folder, files=files)

    def restore(self, nlp: Language) -> None:
        """Take up the stored state, if it is this job's."""
        if not (self.folder / _STATE).exists():
            if self.folder.exists():  # it is no run's state: `spacy train` leaves a model here
                checkpoints.set_aside(self.folder)
            return
        try:
            state = json.loads((self.folder / _STATE).read_bytes())
            if state["job"] == self.job and self.folder.with_name(state["best"]).exists():
                nlp.from_disk(self.folder, exclude=["config", "meta", "tokenizer", "vocab"])
                updater = find_parser(nlp).updater
                updater.from_bytes((self.folder / _MOMENTS).read_bytes())
                updater.freeze(state["frozen"])
                self.step, self.top = state["step"], state["top"]
                self.best = self.folder.with_name(state["best"])
        except Exception as error:  # each library has its own ways to fail on bad bytes
            raise ModelError(
                f"Cannot resume from {self.folder}: delete it to start afresh ({error})."
            ) from error

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
