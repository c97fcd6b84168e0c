import json
import os
import pickle
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.analysis.taggers import (
    DEPENDENCY_MODEL,
    ENTITY_MODEL,
    DependencyTagger,
    EntityTagger,
    training,
)
from korcoref_allennlp.analysis.taggers.__main__ import main
from korcoref_allennlp.analysis.taggers.corpora import outermost, read_doccano, read_klue
from korcoref_allennlp.document import InputError, Labelled

TEXT = "김민수가 2019년에 서울에서 새 책을 샀다."
DEPENDENCIES = DependencyTagger(DEPENDENCY_MODEL)
ENTITIES = EntityTagger(ENTITY_MODEL)
both = pytest.mark.parametrize("tagger", [DEPENDENCIES, ENTITIES], ids=["dependency", "entity"])


def tagged(tagger, text):
    spans = tagger.tag(text, KiwiAnalyzer().analyse(text))
    return [(normalise(text[start:end]), label) for start, end, label in spans]


def test_dependency_labels():
    labels = ["NP_SBJ", "NP_AJT", "NP_AJT", "DP", "NP_OBJ", "VP"]
    assert tagged(DEPENDENCIES, TEXT) == list(zip(TEXT.split(), labels, strict=True))


def test_entities():
    assert tagged(ENTITIES, TEXT) == [("김민수", "PS"), ("2019년", "DT"), ("서울", "LC")]


def test_the_models_fit_in_five_megabytes():
    assert DEPENDENCY_MODEL.stat().st_size + ENTITY_MODEL.stat().st_size <= 5_000_000


@both
def test_odd_spellings_give_the_same_labels(tagger):
    odd = "\ufeff" + unicodedata.normalize("NFD", TEXT).replace(" ", "\u00a0\u3000") + "\r\n"
    assert tagged(tagger, odd) == tagged(tagger, TEXT)


@both
@pytest.mark.parametrize("text", ["", " \n", "\ud800 \x00"])
def test_text_without_words(tagger, text):
    assert all(word == "\ufffd" for word, _ in tagged(tagger, text))


def test_an_endless_sentence_is_tagged_to_its_end():
    text = "서울에서 " * 6000
    analysis = replace(KiwiAnalyzer().analyse(text), sentences=((0, len(text)),))
    assert len(DEPENDENCIES.tag(text, analysis)) == 6000
    assert ENTITIES.tag(text, analysis)[-1] == (len(text) - 5, len(text) - 3, "LC")


@both
def test_threads_and_pickles_agree(tagger):
    texts = [TEXT, "그는 어제 부산에 갔다."] * 50
    expected = [tagged(tagger, text) for text in texts]
    copy = pickle.loads(pickle.dumps(tagger))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: tagged(copy, text), texts)) == expected


def test_the_file_may_be_deleted(tmp_path):
    path = shutil.copy(ENTITY_MODEL, tmp_path)
    tagger = EntityTagger(path)
    os.remove(path)
    assert tagged(tagger, TEXT) == tagged(ENTITIES, TEXT)


def test_wrong_files_are_refused(tmp_path):
    cut = tmp_path / "cut"
    cut.write_bytes(ENTITY_MODEL.read_bytes()[:1000])
    with pytest.raises(InputError, match="cut: this is not a whole"):
        EntityTagger(cut)
    with pytest.raises(InputError, match="B-TYPE"):
        EntityTagger(DEPENDENCY_MODEL)


def test_own_labels():
    given = ["np_sbj", "nsubj", "VNP_OBJ", "NP_INT", "L"]
    assert list(map(DEPENDENCIES.own_label, given)) == ["NP_SBJ", "NP_SBJ", "VP_OBJ", "NP", "X"]
    classes = ["PS", "LC", "OG", "AF", "DT", "TI", "CV", "AM", "PT", "QT", "FD", "TR", "EV", "MT"]
    assert [ENTITIES.own_label(f"{name}_others") for name in [*classes, "TM"]] == [*classes, "TM"]


def test_flattening_keeps_the_outermost_and_the_earlier():
    spans = [Labelled(0, 3, "PS"), Labelled(0, 6, "OG"), Labelled(5, 8, "LC"), Labelled(8, 9, "QT")]
    assert outermost(spans) == (spans[1], spans[3])


def test_an_entity_tagger_with_other_labels(tmp_path, capsys):
    corpus, model = tmp_path / "train.jsonl", tmp_path / "model"
    line = json.dumps({"text": TEXT, "label": [[0, 3, "Buyer"]]})
    corpus.write_text("\ufeff" + f"{line}\r\n\r\n" * 5, encoding="utf-8")
    main(["entity", f"--train={corpus}", f"--dev={corpus}", f"--output={model}", "--keep-types"])
    assert "dev: precision 100.0, recall 100.0, F1 100.0" in capsys.readouterr().out
    tagger = EntityTagger(model)
    assert tagged(tagger, TEXT) == [("김민수", "Buyer")]
    assert tagger.own_label("BUYER") == "Buyer"
    with pytest.raises(InputError, match="'PER'"):
        tagger.own_label("PER")


def test_a_dependency_tagger_with_other_labels(tmp_path):
    corpus, model = tmp_path / "train.tsv", tmp_path / "model"
    rows = "## 문장\n1\t비가\t_\t_\t2\twho\n2\t온다.\t_\t_\t0\twhat\n\n"
    corpus.write_text(rows * 5, encoding="utf-8")
    main(["dependency", f"--train={corpus}", f"--output={model}"])
    tagger = DependencyTagger(model)
    assert tagged(tagger, "비가 온다.") == [("비가", "who"), ("온다.", "what")]
    assert tagger.own_label("WHO") == "who"


@pytest.mark.parametrize(
    ("tagger", "content", "message"),
    [
        ("dependency", "\n1\t비가\n", "corpus:2: expected 6 columns"),
        ("entity", "{", "corpus:1: broken JSON"),
        ("entity", '{"text": "a"}', "corpus:1: expected"),
        ("entity", '{"text": "a", "label": [[0, 2, "PS"]]}', "corpus:1: the span .* is empty or"),
        ("entity", '{"text": "a", "label": [[0, 1, "ZZ"]]}', "corpus:1: the entity type 'ZZ'"),
        ("entity", "", "corpus: the file has no labels"),
    ],
)
def test_a_bad_corpus_is_refused(tmp_path, tagger, content, message):
    corpus = tmp_path / "corpus"
    corpus.write_text(content, encoding="utf-8")
    with pytest.raises(SystemExit, match=message):
        main([tagger, f"--train={corpus}", f"--output={tmp_path / 'model'}"])


@pytest.mark.skipif("KORCOREF_DATA" not in os.environ, reason="needs the corpora")
def test_dev_scores():
    data = Path(os.environ["KORCOREF_DATA"])
    trees = training.analysed(read_klue(data / "klue-dp/dev.tsv"))
    assert training.accuracy(DEPENDENCIES, trees)["accuracy"] > 95
    entities = training.analysed(read_doccano(data / "konne/dev.jsonl"))
    assert training.f1(ENTITIES, entities)["F1"] > 72
