import doctest
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "notations.md"


def test_the_examples_run():
    result = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed
