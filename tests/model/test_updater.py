import pytest
import torch
import toy
from thinc.api import PyTorchGradScaler

from spacy_semgraph.model.torch_layers import torch_shims


@pytest.fixture
def parser(home):
    """It holds the gradients of one batch."""
    parser = home.get_pipe("semgraph")
    parser.update([toy.make_example(home, *pair) for pair in toy.PAIRS[:4]])
    return parser


def test_an_overflow_skips_the_step_and_lowers_the_scale(home, parser):
    (shim,) = torch_shims(parser.model.get_ref("tok2vec"))
    weights = list(shim._model.parameters())
    before = [weight.clone() for weight in weights]
    shim._grad_scaler = scaler = PyTorchGradScaler(enabled=True, init_scale=8.0)
    weights[0].grad[0] = torch.inf
    assert scaler.unscale([weight.grad for weight in weights])
    parser.finish_update(home.create_optimizer())
    assert all(map(torch.equal, weights, before))
    assert (scaler._scale.item(), scaler.found_inf) == (4.0, False)


def test_gradients_are_clipped_on_a_device_without_foreach(home, parser, monkeypatch):
    for name in ("_has_foreach_support", "_device_has_foreach_support"):
        monkeypatch.setattr(torch.nn.utils.clip_grad, name, lambda *_: False)
    weight = next(torch_shims(parser.model)[0]._model.parameters())
    before = weight.clone()
    parser.finish_update(home.create_optimizer())
    assert not torch.equal(weight, before)
