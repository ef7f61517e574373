import pytest
from spacy.cli._util import app
from typer.testing import CliRunner

import spacy_semgraph.cli  # noqa: F401


@pytest.fixture(scope="session")
def invoke():
    """Run `spacy semgraph` in this process. No exception may come out."""

    def invoke(*args, code=0, stdin=None):
        result = CliRunner().invoke(
            app, ["semgraph", *map(str, args)], input=stdin, catch_exceptions=False
        )
        assert result.exit_code == code, result.output
        return result

    return invoke


@pytest.fixture
def run(invoke, tmp_path, monkeypatch):
    """The same, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return invoke
