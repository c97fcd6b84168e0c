import pytest

from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.analysis.tagsets import dependency_labels, entity_class, part_of_speech
from korcoref_allennlp.document import InputError


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("NNP", "NNP"),
        ("nng", "NNG"),
        ("MMD", "MM"),
        ("NA", "UN"),
        ("VV-I", "VV"),
        ("NNBC", "NNB"),
        ("nq", "NNP"),
        ("NCPA", "NNG"),
        ("jcm", "JKG"),
        ("jp", "VCP"),
        ("f", "SL"),
        ("SL", "SL"),
        ("sl", "SSO"),
    ],
)
def test_parts_of_speech(tag, expected):
    assert KiwiAnalyzer().own_tag(tag) == expected


def test_kiwi_accepts_its_own_tags():
    analyzer = KiwiAnalyzer()
    text = (
        "가. 漢字 a@b.kr #태그 @min http://a.kr 010-1234-5678 😀 ㅋㅋ 도왔어욤… 깨끗이 (나뭇잎) ~ %"
    )
    tags = {morpheme.tag for morpheme in analyzer.analyse(text).morphemes}
    assert len(tags) > 15
    assert all(analyzer.own_tag(tag) == tag for tag in tags)


@pytest.mark.parametrize(
    ("label", "expected"),
    [("np_sbj", "NP_SBJ"), ("VNP", "VNP"), ("nsubj:pass", "NP_SBJ"), ("ACL", "VP_MOD")],
)
def test_dependency_labels(label, expected):
    assert dependency_labels(label)[0] == expected


def test_dependency_labels_fall_back_on_the_function_and_then_the_phrase():
    assert dependency_labels("VNP_OBJ") == ("VNP_OBJ", "VP_OBJ", "VNP", "X")


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("PS_NAME", "PS"),
        ("lcp_city", "LC"),
        ("Per", "PS"),
        ("PERSON", "PS"),
        ("ORG", "OG"),
        ("TMIG_GENRE", "TM"),
        ("WORK_OF_ART", "AF"),
    ],
)
def test_entity_classes(label, expected):
    assert entity_class(label) == expected


@pytest.mark.parametrize("mapping", [part_of_speech, dependency_labels, entity_class])
@pytest.mark.parametrize("tag", ["Misc", "NP_XYZ", ""])
def test_an_unknown_tag_is_refused_by_name(mapping, tag):
    with pytest.raises(InputError, match=repr(tag)):
        mapping(tag)
