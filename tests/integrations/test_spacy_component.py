import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import korcoref_allennlp.integrations.spacy_component  # noqa: F401
from korcoref_allennlp import Document, InputError, formats
from korcoref_allennlp.rewriting import rewrite
from tests import tiny

TEXTS = [document.text for document in formats.read(tiny.TRAIN) if document.dtype == "wiki"]


def pipeline(archive, **config):
    nlp = spacy.blank("xx")
    nlp.add_pipe("korcoref", config={"archive": str(archive), "dtype": "wiki", **config})
    return nlp


def groups(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


@pytest.fixture(scope="module")
def nlp(archive):
    return pipeline(archive)


def test_fills_spans(nlp, resolver):
    doc, expected = nlp(TEXTS[0]), resolver(TEXTS[0], "wiki")
    assert groups(doc)["coref_clusters_1"] == ["장영실은", "그는"]
    [stored] = DocBin(store_user_data=True, docs=[doc]).get_docs(nlp.vocab)
    assert stored._.coref_resolved == expected.resolved
    assert stored.spans["coref_clusters_1"].attrs["name"] == "장영실"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (list("민준이 왔다. 그는 웃었다."), ["민준", "그"]),
        (["민", "준이 ", "왔다.", " 그", "는 웃었다."], ["민준이 ", " 그"]),
        (["민준이 왔다. 그는 웃었다."], ["민준이 왔다. 그는 웃었다."]),
    ],
)
def test_any_tokens(words, expected):
    nlp = pipeline("unused", span_cluster_prefix="entity")
    nlp.get_pipe("korcoref").resolver = lambda text, _: rewrite(
        Document(text).with_clusters([[(0, 2), (8, 9)]])
    )
    doc = Doc(nlp.vocab, words, [False] * len(words))
    doc.spans["entity_7"], doc.spans["entity_types"] = [], []
    doc = nlp.get_pipe("korcoref")(doc)
    assert groups(doc) == {"entity_types": [], "entity_1": expected}
    assert doc.spans["entity_1"].attrs["offsets"] == [[0, 2], [8, 9]]


def test_pipe_equals_calls(nlp):
    texts = [*TEXTS, "", " \n"]
    assert [groups(doc) for doc in nlp.pipe(texts, batch_size=4)] == [groups(nlp(t)) for t in texts]


def test_saved_pipeline_holds_its_archive(nlp, archive, tmp_path):
    copy = shutil.copy(archive, tmp_path / "copy.tar.gz")
    pipeline(copy).to_disk(tmp_path / "nlp")
    copy.unlink()
    spacy.load(tmp_path / "nlp").to_disk(tmp_path / "nlp")
    loaded, expected = spacy.load(tmp_path / "nlp"), groups(nlp(TEXTS[0]))
    assert groups(loaded(TEXTS[0])) == expected
    assert groups(pickle.loads(pickle.dumps(loaded))(TEXTS[0])) == expected
    assert groups(pipeline(archive).from_bytes(nlp.to_bytes())(TEXTS[0])) == expected


def test_settings_reach_the_model(archive):
    for config, cause in [({"dtype": "poem"}, "unknown dtype"), ({"device": "tpu"}, "'tpu'")]:
        with pytest.raises(InputError, match=cause):
            pipeline(archive, **config)(TEXTS[0])


@pytest.mark.slow
def test_imports_without_torch_or_ray():
    script = """if True:
        import sys
        sys.modules.update(torch=None, ray=None)
        import spacy, korcoref_allennlp.cli.resolve, korcoref_allennlp.integrations.spacy_component
        spacy.blank("xx").add_pipe("korcoref")
    """
    subprocess.run([sys.executable, "-c", script], check=True)
