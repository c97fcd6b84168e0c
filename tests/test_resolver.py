from korcoref_allennlp import formats
from korcoref_allennlp.scoring import Scorer
from tests import tiny


def test_the_model_learns_its_training_documents(resolver):
    scorer = Scorer()
    for gold in formats.read(tiny.TRAIN):
        scorer.add(gold, resolver(gold.text, gold.dtype))
    assert scorer.scores()["conll"] > 0.6
