"""The archive that ships in the package."""

import json
import re

import pytest

from korcoref_allennlp import Resolver, model_path
from tests import tiny
from tests.test_resolver import AWKWARD, assert_same, assert_well_formed, entities

CASES = list(map(json.loads, (tiny.FIXTURES / "cases/real-text.jsonl").read_bytes().splitlines()))


@pytest.fixture(scope="module")
def default():
    return Resolver.load()


@pytest.fixture(scope="module")
def bundled():
    return Resolver.load(precision="fp32")


def test_it_is_small():
    assert model_path().stat().st_size <= 45_000_000


@pytest.mark.parametrize("dtype", [None, "wiki", "news", "chat", "question", "answer", "fiction"])
def test_a_pronoun_is_resolved_under_every_dtype(bundled, dtype):
    document = bundled("민준이 왔다. 그는 웃었다.", dtype)
    assert document.clusters == (((0, 2), (8, 9)),)
    assert document.resolved == "민준이 왔다. 민준은 웃었다."


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_text_as_it_arrives(default, case, request):
    if case["id"] == "nearer-thing":
        request.applymarker(
            pytest.mark.xfail(reason="a known failure in the model card", strict=True)
        )
    resolved = default(case["text"]).resolved
    assert all(re.search(pattern, resolved) for pattern in case["want"]), resolved
    assert not any(re.search(pattern, resolved) for pattern in case["never"]), resolved


def test_people_and_things_are_kept_apart(bundled):
    text = "수진은 낡은 우산을 샀다. 그녀는 그 우산을 아꼈다."
    assert [entity.count for entity in bundled(text).entities] == [2, 2]


def test_awkward_texts_give_true_offsets_in_any_batch(bundled):
    for document, found in zip(AWKWARD, bundled.stream(AWKWARD), strict=True):
        assert_well_formed(found, document.text)
        assert_same(found, bundled(document))


@pytest.mark.parametrize("name", ["decomposed-hangul", "crlf", "double-and-wide-spaces"])
def test_another_spelling_gives_the_same_entities(bundled, name):
    documents = {document.id: document for document in AWKWARD}
    plain, other = (bundled(documents[key]) for key in ("plain", name))
    assert plain.clusters
    assert entities(other) == entities(plain)
