import os
import sys
from pathlib import Path

import pytest
import torch

from korcoref_allennlp.modules.bisru import BiSru


@pytest.fixture(scope="module")
def sru():
    """The package compiles on import, with the ninja that was installed beside this Python."""
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    import sru

    return sru


def _batch(dim, lengths=(9, 4, 1)):
    torch.manual_seed(0)
    mask = torch.arange(max(lengths)) < torch.tensor(lengths).unsqueeze(1)
    return torch.randn(*mask.shape, dim, requires_grad=True), mask


def _gradients(outputs, inputs, module):
    torch.manual_seed(1)
    loss = (outputs * torch.randn(outputs.shape)).sum()
    return torch.autograd.grad(loss, [inputs, *module.parameters()])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("input_dim", [6, 7], ids=["plain highway", "projected highway"])
@pytest.mark.parametrize("backend", ["auto", "sru"])
def test_outputs_and_gradients_equal_the_sru_package(sru, input_dim, backend):
    inputs, mask = _batch(input_dim)
    theirs = sru.SRU(input_dim, 3, num_layers=2, bidirectional=True)
    for layer in theirs.rnn_lst:
        torch.nn.init.normal_(layer.bias)
    ours = BiSru(input_dim, 3, num_layers=2, backend=backend)
    ours.load_state_dict(theirs.state_dict())

    expected = theirs(inputs.transpose(0, 1).contiguous(), mask_pad=~mask.T)[0].transpose(0, 1)
    found = ours(inputs, mask)

    torch.testing.assert_close(found, expected, atol=1e-5, rtol=0)
    torch.testing.assert_close(
        _gradients(found, inputs, ours), _gradients(expected, inputs, theirs), atol=1e-4, rtol=0
    )
    assert ours.state_dict().keys() == theirs.state_dict().keys()


def test_padding_changes_nothing():
    inputs, mask = _batch(5)
    encoder = BiSru(5, 4, num_layers=2)
    padded = encoder(inputs.masked_fill(~mask.unsqueeze(-1), 1e6), mask)
    torch.testing.assert_close(padded[1, :4], encoder(inputs[1:2, :4])[0])
    assert not padded[1, 4:].any()


def test_dropout_acts_only_in_training():
    inputs, mask = _batch(5)
    encoder = BiSru(5, 4, num_layers=2, dropout=0.5)
    assert not torch.equal(encoder(inputs, mask), encoder(inputs, mask))
    encoder.eval()
    assert torch.equal(encoder(inputs, mask), encoder(inputs, mask))
