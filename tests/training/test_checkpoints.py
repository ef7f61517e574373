import toy

from spacy_semgraph.pipeline.pairs import read_pairs
from spacy_semgraph.training import loop, runs


def test_the_best_checkpoint_is_kept_but_not_one_from_the_first_quarter(tmp_path, monkeypatch):
    scores = iter([0.9, 0.5, 0.7, 0.6])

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

    list(loop.train(run.nlp, rows, [], save, run.progress(tmp_path), held_out=False))
    assert saved == [0.9, 0.5, 0.7]
