import pytest
import torch
from allennlp.modules.seq2seq_encoders import (
    GruSeq2SeqEncoder,
    LstmSeq2SeqEncoder,
    PassThroughEncoder,
)
from allennlp.nn import Activation
from torch.testing import assert_close

from korcoref_allennlp.modules.bisru import BiSru
from korcoref_allennlp.modules.gru import ActivatedGru
from korcoref_allennlp.modules.hierarchical import HierarchicalEncoder
from korcoref_allennlp.modules.pointer import last_only, point, pointer_loss
from korcoref_allennlp.modules.scorers import Concat, Concat2, DeepBiaffine
from korcoref_allennlp.modules.self_matching import SelfMatching
from korcoref_allennlp.modules.transformer import WindowedTransformer

MASK = torch.arange(7) < torch.tensor([[7], [3]])


@pytest.fixture
def inputs():
    torch.manual_seed(0)
    return torch.randn(2, 7, 4)


def test_sentence_states_are_read_at_sentence_ends(inputs):
    encoder = HierarchicalEncoder(BiSru(4, 3), LstmSeq2SeqEncoder(6, 5))
    words, sentences = encoder.encode_levels(inputs, MASK, torch.tensor([[2, 6], [2, -1]]))
    assert_close(words, encoder(inputs, MASK))
    assert_close(sentences[:1], encoder.sentence_encoder(words[:1, [2, 6]], MASK[:1, :2]))


def test_padding_is_no_sentence(inputs):
    encoder = HierarchicalEncoder(BiSru(4, 3), BiSru(6, 3))
    padded, alone = (
        encoder.encode_levels(inputs[:1], MASK[:1], torch.tensor([ends]))[1]
        for ends in ([2, 6, -1], [2, 6])
    )
    assert_close(padded[:, :2], alone)


def test_appended_sentence_states_use_segments_where_no_ends_are_given(inputs):
    encoder = HierarchicalEncoder(PassThroughEncoder(4), PassThroughEncoder(4), True, 3)
    states = encoder(inputs, MASK)
    assert states.size(-1) == encoder.get_output_dim() == 8
    assert_close(states[0, :, 4:], inputs[0, [2, 2, 2, 5, 5, 5, 6]])
    assert_close(states[1, :3, 4:], inputs[1, [2, 2, 2]])


def test_self_matching_follows_equations_5_to_7(inputs):
    module = SelfMatching(PassThroughEncoder(8))
    nouns = inputs[1, :3]
    weights = torch.stack([k @ module._match.weight @ nouns[0] for k in nouns]).softmax(0)
    joined = torch.cat([nouns[0], weights @ nouns])
    assert_close(module(inputs, MASK)[1, 0], torch.sigmoid(module._gate.weight @ joined) * joined)


def test_the_gru_with_tanh_is_torchs(inputs):
    theirs = GruSeq2SeqEncoder(4, 3, bidirectional=True)
    ours = ActivatedGru(4, 3, Activation.by_name("tanh")(), bidirectional=True)
    for own, other in zip(ours.parameters(), theirs.parameters(), strict=True):
        own.data.copy_(other)
    assert_close(ours(inputs, MASK), theirs(inputs, MASK))


@pytest.mark.parametrize("kind", [DeepBiaffine, Concat, Concat2])
def test_pointing_everywhere_is_a_softmax_over_every_token(inputs, kind):
    scorer = kind(4, 4, 5)
    for parameter in scorer.parameters():
        torch.nn.init.normal_(parameter)
    nouns, options = inputs[:, :1], torch.tensor([[[3, 1]], [[2, -1]]])
    full = scorer(nouns, inputs, torch.arange(7).expand(2, 1, 7), nouns)[:, 0]

    wide = point(scorer, nouns, inputs, nouns, options, everywhere=MASK).log_probs()
    narrow = point(scorer, nouns, inputs, nouns, options).log_probs()

    assert_close(wide[0, 0], full[0].log_softmax(0)[[0, 3, 1]])
    assert_close(wide[1, 0, :2], full[1, :3].log_softmax(0)[[0, 2]])
    assert_close(narrow[1, 0, :2], full[1, [0, 2]].log_softmax(0))


def test_the_loss_sums_correct_options_or_else_takes_none():
    log_probs = torch.tensor([[0.1, 0.2, 0.3, 0.4]] * 2).log()
    correct = torch.tensor([[True, True, False], [False] * 3])
    assert_close(pointer_loss(log_probs, correct), -torch.tensor([0.5, 0.1]).log())
    assert_close(pointer_loss(log_probs, last_only(correct)), -torch.tensor([0.3, 0.1]).log())


@pytest.mark.parametrize("length", [0, 1, 8, 9, 30])
def test_windows_give_each_token_its_own_state(encoder, length):
    embedder = WindowedTransformer(encoder, window=10, margin=2)
    embedder.transformer.forward = lambda input_ids, attention_mask: [input_ids.unsqueeze(-1)]
    ids = torch.arange(1, length + 3).unsqueeze(0)
    assert embedder(ids, ids > 0).flatten().tolist() == ids[0].tolist()
