import numpy as np
import pytest
import torch
from scipy.special import softmax

from lexprism.senses.xsense.architectures import ARCHITECTURES
from lexprism.senses.xsense.extractor import SCALE, Extractor, pretrain_extractor
from lexprism.senses.xsense.network import Network, Sizes
from lexprism.senses.xsense.trainer import sample_tokens


@pytest.fixture(autouse=True)
def set_seed():
    torch.manual_seed(0)


def convert_to_arrays(*tensors):
    return [tensor.detach().numpy() for tensor in tensors]


@pytest.mark.parametrize("variant", ["SSS", "AAS", "TTS", "ATS", "TAS"])
def test_decoder_inputs_match_equations_5_to_13(variant):
    network = Network(ARCHITECTURES[variant], Sizes(6, 6, 20, 9))
    assert torch.equal(network.alignment, torch.eye(6))
    network.alignment.data = torch.randn(6, 6)
    word, context = torch.randn(2, 1, 6)
    state, signal, mask = network.condition(word, context)

    rows, bias = convert_to_arrays(*network.extractor.encode.parameters())
    alignment, word, context = convert_to_arrays(network.alignment, word[0], context[0])
    top_indices = np.argsort(-(rows @ (SCALE * word) + bias))[:5]
    attention = softmax(rows[top_indices] @ (alignment @ context))
    signals = {"T": word, "A": alignment @ context, "S": attention @ rows[top_indices]}
    assert mask.indices[0].tolist() == top_indices.tolist()
    for letter, actual in zip(
        variant, convert_to_arrays(state[0, 0], state[1, 0], signal[0]), strict=True
    ):
        assert actual == pytest.approx(signals[letter], abs=1e-5)


@pytest.mark.parametrize(
    ("variant", "word_matters", "context_matters"),
    [("no-context", True, False), ("seq2seq", False, True), ("gadetsky", True, True)],
)
def test_baseline_depends_on_expected_inputs(variant, word_matters, context_matters):
    network = Network(ARCHITECTURES[variant], Sizes(6, 6, 20, 9))
    words = torch.randn(2, 1, 6)
    contexts = torch.randn(2, 1, 4, 6) if variant == "seq2seq" else torch.randn(2, 1, 6)

    def decode_first(word, context):
        state, signal, _ = network.condition(words[word], contexts[context])
        return network.decode(torch.zeros(1, 1, dtype=torch.long), state, signal)[0]

    assert torch.equal(decode_first(0, 0), decode_first(1, 0)) != word_matters
    assert torch.equal(decode_first(0, 0), decode_first(0, 1)) != context_matters


@pytest.mark.parametrize(("variant", "aligned"), [("ATS", True), ("no-alignment", False)])
def test_ablation_trains_extractor_instead_of_alignment(variant, aligned):
    network = Network(ARCHITECTURES[variant], Sizes(6, 6, 20, 9))
    assert network.alignment.requires_grad == aligned
    assert network.extractor.encode.weight.requires_grad != aligned


def test_extractor_loss_has_three_terms():
    extractor, words = Extractor(4, 10), 6 * torch.randn(50, 4)
    encode, bias, decode, offset = convert_to_arrays(*extractor.parameters())
    inputs = SCALE * words.numpy()
    code = np.clip(inputs @ encode.T + bias, 0, 1)
    expected = 7 * ((code @ decode.T + offset - inputs) ** 2).mean() + (code * (1 - code)).mean()
    expected += (np.maximum(code.mean(0) - 0.15, 0) ** 2).mean()
    assert extractor.compute_loss(words, noise=0).item() == pytest.approx(expected, rel=1e-5)


def test_orthogonalization_converges():
    extractor = Extractor(4, 10)
    for _ in range(600):
        extractor.orthogonalize()
    (weight,) = convert_to_arrays(extractor.encode.weight)
    assert weight.T @ weight == pytest.approx(np.eye(4), abs=1e-3)


def test_pretraining_assigns_dimensions_to_clusters():
    clusters = torch.arange(400) % 8
    words = 0.3 * torch.randn(8, 32)[clusters] + 0.03 * torch.randn(400, 32)
    code = pretrain_extractor(words.numpy(), 64, 100)(words)
    assert (code == 0).float().mean() > 0.7
    assert all(len(clusters[code.argmax(1) == top].unique()) == 1 for top in code.argmax(1))


def test_sampled_softmax_sum_is_unbiased():
    frequencies = 1 / torch.arange(1.0, 301)
    logits, targets = frequencies.log() + 0.5 * torch.randn(300), torch.tensor([250, 7, 250])
    draws = [sample_tokens(targets, frequencies, 40) for _ in range(500)]
    assert all(len(token_ids) == 40 and {7, 250} <= {*token_ids.tolist()} for token_ids, _ in draws)
    sums = [(logits[token_ids] + offset).exp().sum().item() for token_ids, offset in draws]
    assert np.mean(sums) == pytest.approx(logits.exp().sum().item(), rel=0.02)
