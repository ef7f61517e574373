import home_tools
import pytest
import spacy

from spacy_semgraph import Grammar


@pytest.fixture(scope="session")
def tools_path(trained):
    """The folder of a parser whose grammar is a set of tools."""
    grammar = Grammar.from_json_schema(home_tools.TOOLS)
    return trained("tools", home_tools.PAIRS, 100, grammar=grammar, threshold=0.01)


@pytest.fixture(scope="session")
def nlp(tools_path):
    return spacy.load(tools_path)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "traffic.jsonl"
