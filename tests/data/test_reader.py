import json
import logging
import random
from collections import Counter

import pytest
from allennlp.common import Params
from allennlp.data import Batch, DatasetReader, Token, TokenIndexer, Tokenizer, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader

import korcoref_allennlp.plugin  # noqa: F401
from korcoref_allennlp.augmentation.name_swapping import swap_names
from korcoref_allennlp.data.corpus import Corpus
from korcoref_allennlp.data.pieces import load_pieces
from korcoref_allennlp.data.subwords import KorBertSubwords, PlainSubwords
from korcoref_allennlp.data.tokens import as_korean
from korcoref_allennlp.document import Document, InputError
from tests import tiny

FEATURES = ["word", "morp", "dep", "ner", "dtype", "head_distance"]


def reader(**options):
    return DatasetReader.from_params(Params({"type": "korcoref", **options}))


def morphemes(text):
    return Tokenizer.from_params(Params({"type": "korcoref_kiwi"})).tokenize(text)


def labels(feature, tokens):
    return TokenIndexer.by_name(f"korcoref_{feature}")().labels(as_korean(tokens))


def write(path, *documents):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return str(path)


def test_kiwi_is_a_tokenizer():
    found = [(t.text, t.tag_, t.idx) for t in morphemes("그는 학교에 왔다")]
    assert found[:3] == [("그", "NP", 0), ("는", "JX", 1), ("학교", "NNG", 3)]


@pytest.mark.parametrize(
    ("kind", "surface", "expected"),
    [
        ("bert", False, ["[CLS]", "그", "는", "학", "##교", "[SEP]"]),
        ("bert", True, ["[CLS]", "그", "##는", "학", "##교", "[SEP]"]),
        ("xlm-roberta", False, ["<s>", "▁그", "▁는", "▁학", "교", "</s>"]),
        ("xlm-roberta", True, ["<s>", "▁그", "는", "▁학", "교", "</s>"]),
    ],
)
def test_plain_subwords_know_their_characters(tmp_path, kind, surface, expected):
    subwords = PlainSubwords(tiny.build_encoder(tmp_path, kind), surface)
    tokens, positions = subwords.split("그는 학교", as_korean(morphemes("그는 학교")))
    assert [token.text for token in tokens] == expected
    assert [(t.idx, t.idx_end) for t in tokens[1:-1]] == [(0, 1), (1, 2), (3, 4), (4, 5)]
    assert positions == [1, 2, 3]
    for special in ("[CLS]", "</s>"):
        whole = as_korean([Token(special, idx=0, tag_="SW")])
        whole[0].idx_end = len(special)
        assert not {t.text for t in subwords.split(special, whole)[0][1:-1]} & {"[CLS]", "</s>"}


def test_korbert_subwords_carry_their_tags(tmp_path):
    tiny.build_encoder(tmp_path, "korbert")
    subwords = KorBertSubwords(str(tmp_path / "vocab.korean_morp.list"))
    tokens, _ = subwords.split("그는 학교", as_korean(morphemes("그는 학교")))
    assert [t.text for t in tokens] == ["[CLS]", "그/NP_", "는/JX_", "학", "교", "/NNG_", "[SEP]"]
    assert tokens[0].text_id == 2


def test_pruning_keeps_hangul_and_renumbers_the_rest(tmp_path):
    tiny.build_encoder(tmp_path, "bert")
    pieces = (tmp_path / "vocab.txt").read_text("utf-8").split("\n")
    (tmp_path / "vocab.txt").write_text("\n".join([*pieces, "привет", "hello"]), "utf-8")
    (tmp_path / "tokenizer.json").unlink()
    spec, kept = load_pieces(str(tmp_path), len(pieces) + 1)
    assert kept == [*range(len(pieces)), len(pieces) + 1]
    assert json.loads(spec)["model"]["vocab"]["hello"] == len(pieces)


def test_features_of_ordinary_tokens():
    tokens = [
        Token("김", idx=0, tag_="NNP", dep_="NP", ent_type_="PS"),
        Token("교수", idx=2, tag_="NNG", dep_="NP_SBJ", ent_type_="PS"),
        Token("가", idx=4, tag_="JKS", dep_="NP_SBJ", ent_type_=""),
        Token("서울", idx=6, tag_="NNP", dep_="NP", ent_type_="B-LC"),
    ]
    assert labels("word", tokens) == ["B", "B", "I", "B"]
    assert labels("morp", tokens) == ["B-NNP", "B-NNG", "B-JKS", "B-NNP"]
    assert labels("dep", tokens) == ["B-NP", "B-NP_SBJ", "I-NP_SBJ", "B-NP"]
    assert labels("ner", tokens) == ["B-PS", "I-PS", "O", "B-LC"]
    assert labels("head_distance", tokens) == ["0", "1", "O", "2"]


@pytest.mark.parametrize("feature", ["morp", "dep", "ner", "head_distance"])
def test_a_missing_feature_is_reported(feature):
    with pytest.raises(InputError, match="the input lacks it"):
        labels(feature, [Token("김")])


def test_every_feature_value_is_in_the_vocabulary():
    source = reader(
        dependency_tagger={"type": "korcoref_dependencies"},
        entity_tagger={"type": "korcoref_entities"},
        token_indexers={name: {"type": f"korcoref_{name}"} for name in FEATURES},
    )
    instances = list(source.read(str(tiny.TRAIN)))
    batch = Batch(instances)
    batch.index_instances(Vocabulary.from_instances(instances))
    tensors = batch.as_tensor_dict()["tokens"]
    assert not any((tensors[name]["tokens"] == 1).any() for name in FEATURES)


def test_gold_pointers_and_the_log_of_what_is_out_of_reach(tmp_path, caplog):
    clusters = [[[0, 3], [8, 9]], [[4, 6]], [[3, 4]]]
    path = write(tmp_path / "a.jsonl", {"text": "민준이 왔다. 그는 웃었다.", "clusters": clusters})
    with caplog.at_level(logging.INFO):
        (instance,) = reader().read(path)
    assert instance["gold_entities"].tensor.tolist() == [0, 0]
    assert "2 of 4 gold mentions are aligned" in caplog.text
    assert "1 cover no morpheme" in caplog.text
    assert "1 have a head that is not a candidate noun" in caplog.text


def test_training_refuses_an_unannotated_document(tmp_path):
    path = write(tmp_path / "a.jsonl", {"text": "비", "clusters": []}, {"text": "눈"})
    with pytest.raises(InputError, match=r"a\.jsonl:2: training"):
        list(reader().read(path))


def test_loader_workers_read_each_document_once():
    def ids(**options):
        loader = MultiProcessDataLoader(reader(), str(tiny.TRAIN), batch_size=2, **options)
        return Counter(instance["source"].metadata.id for instance in loader.iter_instances())

    assert ids(num_workers=2) == ids()
    assert len(ids()) == 9


def test_augmentation_by_two_sentences_and_hidden_dtypes(tmp_path):
    document = {"text": "민준이 왔다. 그는 웃었다. 비가 왔다.", "clusters": [[[0, 2], [8, 9]]]}
    corpus = {"path": write(tmp_path / "a.jsonl", document), "dtype": "chat", "two_sentences": True}
    instances = reader().read([corpus, {**corpus, "two_sentences": False, "hide_dtype": 1}])
    passages = [instance["layout"].metadata.passage.document for instance in instances]
    assert [(len(p.analysis.sentences), len(p.clusters), p.dtype) for p in passages] == [
        (3, 1, "chat"),
        (2, 1, "chat"),
        (1, 0, "chat"),
        (3, 1, None),
    ]


def test_splits_share_out_the_documents():
    splits = ({"path": str(tiny.TRAIN), "split": name} for name in ("train", "dev", "test"))
    ids = [instance["source"].metadata.id for split in splits for instance in reader().read(split)]
    assert len(ids) == len(set(ids)) == 9


@pytest.mark.parametrize("seed", range(5))
def test_names_are_swapped_consistently(seed):
    text = "김영희 교수가 민준을 봤다. 김 교수는 영희라 불렸다."
    document = Document(text).with_clusters([[(0, 6), (16, 20), (22, 24)], [(8, 10)]])
    swapped = swap_names(document, random.Random(seed)).text
    assert (swapped[0], swapped[1:3]) == (swapped[16], swapped[22:24])
    assert swapped[1:3] != "영희"
    assert swapped[3:8] + swapped[10:16] == text[3:8] + text[10:16]
    assert (ord(swapped[9]) - ord("가")) % 28  # 을 still fits


def test_hiding_dtypes_shows_each_one_once(tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(f'{{"text": "비", "dtype": "{d}"}}\n' for d in "aabab"), "utf-8")
    dtypes = [document.dtype for document in Corpus(str(path), hide_dtype=0.999).documents()]
    assert dtypes == ["a", None, "b", None, None]
