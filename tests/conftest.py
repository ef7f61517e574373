import os
from pathlib import Path

import pytest
import spacy
import torch
import toy
import toy_graphs
from filelock import FileLock

torch.set_num_threads(1)  # the networks here are too small to gain from more


def pytest_collection_modifyitems(items):
    """The longest test starts first, so that the other process runs the rest meanwhile."""
    items.sort(key=lambda item: item.name != "test_the_tutorial")


@pytest.fixture(autouse=True)
def seeded():
    """No test depends on which others its process ran before it."""
    spacy.util.fix_random_seed(0)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """Gives the folder of a parser that is trained once, whichever process asks first."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent

    def train(name, pairs, steps, grammar=None, **settings):
        path = shared / f"trained-{name}" / "model"
        with FileLock(shared / f"trained-{name}.lock"):
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                initialize = {"grammar": str(path.with_name("grammar.txt"))} if grammar else None
                if grammar:
                    path.with_name("grammar.txt").write_text(grammar.to_text(), "utf-8")
                nlp = toy.train(pairs, steps, initialize=initialize, **settings)
                nlp.to_disk(path)
        return path

    return train


@pytest.fixture(scope="session")
def home_path(trained):
    """The folder of a parser that is trained on the toy language."""
    return trained("home", toy.PAIRS, 350)


@pytest.fixture(scope="session")
def graphs_path(trained):
    """The folder of a parser that is trained on the toy language of general graphs."""
    return trained("graphs", toy_graphs.PAIRS, 120)


@pytest.fixture
def home(home_path):
    return spacy.load(home_path)


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("SEMGRAPH_DATA", "/nonexistent"))
    if not folder.is_dir():
        pytest.skip("SEMGRAPH_DATA does not name the folder of the public corpora")
    return folder
