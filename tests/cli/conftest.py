import pytest
from spacy.cli._util import app
from typer.testing import CliRunner

import spacy_semgraph.cli  # noqa: F401


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run `spacy semgraph` in this process, in an empty folder. No exception may come out."""
    monkeypatch.chdir(tmp_path)

    def invoke(*args, code=0, stdin=None):
        result = CliRunner().invoke(
            app, ["semgraph", *map(str, args)], input=stdin, catch_exceptions=False
        )
        assert result.exit_code == code, result.output
        return result

    return invoke
