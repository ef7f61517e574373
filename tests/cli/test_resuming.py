from pathlib import Path

import pytest
import spacy
import toy

from spacy_semgraph.training.progress import Progress

TRAIN = ["train", "pairs.tsv", "--output", "m", *toy.FLAGS, "--training.max_steps", 12]


@pytest.fixture
def interrupted(run, monkeypatch):
    """A run that is stopped just after its second checkpoint."""
    toy.write_pairs(Path("pairs.tsv"))
    save = Progress.save

    def save_and_stop(self, nlp):
        save(self, nlp)
        if self.step == 6:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Progress, "save", save_and_stop)
        run(*TRAIN, code=130)


def checkpoints(result):
    return [int(line.split()[1]) for line in result.stdout.splitlines() if "dev exact" in line]


def test_the_same_command_goes_on_from_the_last_checkpoint(run, interrupted, monkeypatch):
    steps, save = [], Progress.save

    def note(self, nlp):
        parser = nlp.get_pipe("semgraph")
        moments = next(iter(parser.updater._adam.state.values()))
        steps.append((parser.cfg["steps"], int(moments["step"]), parser.rate_factor))
        save(self, nlp)

    monkeypatch.setattr(Progress, "save", note)
    result = run(*TRAIN)
    assert "Resuming at step 6" in result.stderr
    assert checkpoints(result) == [9, 12]
    assert steps == [(11, 11, pytest.approx(3 / 11))]
    assert not Path("m/model-last").exists()
    assert spacy.load("m/model-best")("lock the door")._.semgraph is not None


def test_another_job_starts_afresh(run, interrupted):
    Path("pairs.tsv").write_text(Path("pairs.tsv").read_text().replace("level=5", "level=6"))
    assert checkpoints(run(*TRAIN)) == [3, 6, 9, 12]


def test_damaged_state_is_named(run, interrupted):
    Path("m/model-last/moments.safetensors").write_bytes(b"")
    assert "model-last: delete it" in run(*TRAIN, code=1).stderr
