"""The losses of equations 17 to 20, against sums written out by hand."""

from collections import Counter
from math import log

import pytest
import torch
from allennlp.data import Batch

import korcoref_allennlp.plugin  # noqa: F401
from korcoref_allennlp import Resolver, formats
from korcoref_allennlp.models.losses import CoreferenceLoss, mean_loss
from tests import tiny

# Four nouns in two sentences. The first and the third are one entity, and the others no mention.
ENTITIES, SENTENCES = torch.tensor([[0, -1, 0, -1]]), torch.tensor([[0, 1, 1, 1]])
STARTS = torch.tensor([[[1, 0], [0, 0], [0, 1], [0, 0]]]).bool()
EARLIER = torch.ones(1, 4, 4).tril(-1).bool()
# Each noun has the same probabilities, with "none" first.
PROBABILITIES = {
    "antecedent": [0.4, 0.3, 0.15, 0.1, 0.05],
    "start": [0.6, 0.25, 0.15],
    "sentence": [0.7, 0.2, 0.1],
}


def losses(weights=(1, 1, 1), **labels):
    output = {f"{k}_log_probs": torch.tensor([[v] * 4]).log() for k, v in PROBABILITIES.items()}
    labels = {"gold_entities": ENTITIES, "gold_starts": STARTS, **labels}
    return CoreferenceLoss(weights, False, 0.25)(output, EARLIER, SENTENCES, labels)[0].tolist()


def test_each_pointer_has_its_own_target_and_weight():
    gold = [(0.4, 0.25, 0.7), (0.4, 0.6, 0.7), (0.3, 0.15, 0.2), (0.4, 0.6, 0.7)]
    expected = [-9 * log(a) - 2 * log(b) - log(c) for a, b, c in gold]
    assert losses((9, 2, 1)) == pytest.approx(expected)


def test_a_corpus_weighs_linking_and_starting_apart():
    found = losses(gold_weights=torch.tensor([[[3.0, 0.5]] * 4]))
    assert found[2] == pytest.approx(-3 * log(0.3) - 0.5 * log(0.15) - 3 * log(0.2))


def test_teachers_take_their_share():
    teachers = {
        "teacher_antecedents": torch.eye(5)[[2] * 4, :],
        "teacher_starts": torch.eye(3)[[0] * 4, :],
    }
    found = losses((1, 0, 0), **{name: rows.view(1, 4, -1) for name, rows in teachers.items()})
    assert found[2] == pytest.approx(-0.75 * log(0.3) - 0.25 * log(0.15))
    labels = {name: rows.view(1, 4, -1) for name, rows in teachers.items()}
    unlabelled = losses(gold_weights=torch.zeros(1, 4, 2), **labels)
    assert unlabelled[2] == pytest.approx(-log(0.15) - log(0.6))


def test_the_mean_leaves_out_padding_and_passages_of_no_weight():
    values, mask = torch.tensor([[1.0, 3, 50], [70, 70, 70]]), torch.tensor([[1, 1, 0], [1, 1, 1]])
    assert mean_loss(values, mask.bool(), torch.tensor([1.0, 0])) == 2


def test_a_batchs_loss_does_not_depend_on_its_padding(archive):
    network = Resolver.load(archive)._pipeline.network
    reader, model = network.reader, network.model
    analysed = map(reader.preparation.analysed, formats.read(tiny.DEV))
    passages = [passage for d in analysed for passage in reader.preparation.passages(d)]
    instances = [reader.passage_to_instance(passage, reach=Counter()) for passage in passages]

    def loss(some):
        for instance in some:
            reader.apply_token_indexers(instance)
        batch = Batch(some)
        batch.index_instances(model.vocab)
        return model(**batch.as_tensor_dict())["loss"].item()

    counts = [len(instance["starts"].tensor) for instance in instances]
    alone = sum(count * loss([one]) for count, one in zip(counts, instances, strict=True))
    assert len(set(counts)) > 1 and loss(instances) == pytest.approx(alone / sum(counts), rel=1e-4)
