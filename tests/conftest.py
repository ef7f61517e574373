import os
from pathlib import Path

import pytest
import spacy
import torch
import toy

torch.set_num_threads(1)  # the networks here are too small to gain from more


@pytest.fixture(autouse=True)
def seeded():
    """No test depends on which others its process ran before it."""
    spacy.util.fix_random_seed(0)


@pytest.fixture(scope="session")
def home_path(tmp_path_factory):
    """The folder of a parser that is trained on the toy language."""
    path = tmp_path_factory.mktemp("home") / "model"
    toy.train(steps=350).to_disk(path)
    return path


@pytest.fixture
def home(home_path):
    return spacy.load(home_path)


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("SEMGRAPH_DATA", "/nonexistent"))
    if not folder.is_dir():
        pytest.skip("SEMGRAPH_DATA does not name the folder of the public corpora")
    return folder
