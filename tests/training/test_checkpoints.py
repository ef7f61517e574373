import pytest
import toy

from spacy_semgraph.pipeline.pairs import read_pairs
from spacy_semgraph.training import loop, runs


@pytest.mark.parametrize(
    ("scores", "kept"),
    [([0.9, 0.5, 0.7, 0.6], [0.9, 0.5, 0.7]), ([0.1, 0.7, 0.67, 0.64], [0.1, 0.7, 0.67])],
    ids=["the first quarter does not count", "a small lead does not count"],
)
def test_the_best_checkpoint_is_kept(tmp_path, monkeypatch, scores, kept):
    scores = iter(scores)

    def evaluate():
        score = next(scores)
        return score, {"semgraph_exact": score}

    monkeypatch.setattr(loop.spacy_loop, "create_evaluation_callback", lambda *_: evaluate)
    rows = read_pairs(toy.write_pairs(tmp_path / "p.tsv")).rows
    job = runs.Job(
        rows=rows, dev=[], grammar=None, catalog=None, overrides={"training.max_steps": 8}
    )
    run, saved = runs.start(job, "bilstm", -1), []

    def save(nlp):
        saved.append(nlp.meta["performance"]["semgraph_exact"])

    list(loop.train(run.nlp, rows, [None] * 100, save, run.progress(tmp_path), held_out=False))
    assert saved == kept
