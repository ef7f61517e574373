import pytest
import torch
from thinc.compat import has_gpu

from spacy_semgraph.cli import check_gpu, common

NEEDS_GPU = pytest.mark.skipif(not has_gpu, reason="needs a GPU")


@pytest.mark.parametrize(
    ("gpu_id", "preset"), [(-1, "bilstm"), pytest.param(0, "small", marks=NEEDS_GPU)]
)
def test_the_check_passes(run, gpu_id, preset):
    assert run("check-gpu", "--gpu-id", gpu_id, "--preset", preset).stdout.count("passed") == 4


def test_the_check_fails_if_nothing_is_learned(run, monkeypatch):
    monkeypatch.setattr(check_gpu, "_STEPS", 3)
    monkeypatch.setattr(torch.optim.AdamW, "step", lambda self: None)
    assert (
        "Training failed" in run("check-gpu", "--gpu-id", -1, "--preset", "bilstm", code=1).stderr
    )


@pytest.mark.parametrize(("cuda", "hint"), [("13.0", "cupy-cuda13x"), ("12.8", "cupy-cuda12x")])
def test_a_missing_gpu_is_one_message_for_the_cuda_of_pytorch(run, monkeypatch, cuda, hint):
    def refuse(gpu_id):
        raise RuntimeError("invalid device ordinal")

    monkeypatch.setattr(common, "require_gpu", refuse)
    monkeypatch.setattr(torch.version, "cuda", cuda)
    message = run("parse", "model", "hello", "--gpu-id", 7, code=1).stderr
    assert "GPU 7 (invalid device ordinal)" in message and hint in message


@pytest.mark.skipif(torch.version.cuda is not None, reason="needs a CPU build of PyTorch")
def test_cupy_alone_is_not_enough(run, monkeypatch):
    monkeypatch.setattr(common, "require_gpu", lambda gpu_id: True)
    monkeypatch.setattr(common, "get_torch_default_device", lambda: torch.device("cuda:0"))
    assert "a CUDA build of PyTorch, which this is not" in run("check-gpu", code=1).stderr
