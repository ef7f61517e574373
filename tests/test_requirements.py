import re
from configparser import ConfigParser
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
SETUP = ConfigParser()
SETUP.read(ROOT / "setup.cfg")
LINES = SETUP["options"]["install_requires"].strip().splitlines()
BOUNDS = {own.name: own.specifier for own in map(Requirement, LINES)}


def test_the_tested_versions_are_allowed():
    pins = dict(re.findall(r"(.+)==(.+)", (ROOT / "constraints.txt").read_text()))
    assert not [name for name in pins.keys() & BOUNDS.keys() if pins[name] not in BOUNDS[name]]


@pytest.mark.parametrize(("name", "version"), [("text2num", "3.0.0"), ("transformers", "4.55.0")])
def test_versions_that_are_known_to_fail_are_not(name, version):
    assert version not in BOUNDS[name]
