"""What must work in a new process, with no import of the package and no --code."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import toy

from spacy_semgraph.presets import PRESETS

ROOT = Path(__file__).parents[2]


def shell(command, folder, overrides=""):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "SPACY_CONFIG_OVERRIDES": overrides}
    result = subprocess.run(
        command, shell=isinstance(command, str), cwd=folder, env=env,
        capture_output=True, text=True,
    )  # fmt: skip
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_spacy_train_runs_a_preset(tmp_path):
    toy.write_pairs(tmp_path / "p.tsv")
    config = ROOT / "configs" / "bilstm.cfg"
    files = ["--paths.train", "p.tsv", "--paths.dev", "p.tsv", "--output", "m"]
    steps = ["--training.max_steps", "80", "--training.eval_frequency", "80"]
    shell(["spacy", "train", config, *files, *steps, *toy.FLAGS[2:]], tmp_path)
    assert spacy.load(tmp_path / "m" / "model-best").meta["performance"]["semgraph_exact"] > 0.5


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_is_a_valid_config(preset):
    config = spacy.util.load_config(ROOT / "configs" / f"{preset}.cfg")
    assert spacy.util.load_model_from_config(config, auto_fill=True).pipe_names == ["semgraph"]


def test_loading_the_plugin_loads_no_solver(tmp_path):
    code = "import spacy, sys; spacy.blank('en').add_pipe('semgraph'); print(*sys.modules)"
    modules = shell(["python", "-c", code], tmp_path).split()
    assert "spacy_semgraph" in modules
    assert not {"numba", "pyscipopt"} & set(modules)


def test_the_tutorial(tmp_path):
    """This one trains the real `small` preset, so it downloads its encoder.

    The page shows nothing that the second model parses, so its training is cut short.
    """
    folder = shutil.copytree(ROOT / "docs" / "tutorial", tmp_path / "tutorial")
    page = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    output, python = "", ""
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "bash":
            output = "".join(
                shell(line, folder, "--training.max_steps 4" if "--from" in line else "")
                for line in block.splitlines()
            )
        elif kind == "text":
            assert output == block
        else:
            python += block
    assert "assert" in python
    shell(["python", "-c", python], folder)
    assert "Mended: " in output and "Broken: " in output
    assert (folder / "report.html").exists()
