"""Each kind of edit, its score, and the ways to write and to cut the result."""

import codecs
import pickle
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from korcoref_allennlp.document import Analysis, Detail, Document, InputError, Morpheme, Omitted
from korcoref_allennlp.rewriting import Aliases, Options, Rewritten, rewrite
from korcoref_allennlp.rewriting.options import kinds_named
from korcoref_allennlp.scoring.edits import EditScorer
from tests.rewriting.test_rewrite import marked


def edited(markup, kinds="all", **options):
    """∅ ends the last word of a sentence that omits the first mention."""
    document = marked(markup.replace("∅", ""))
    if "∅" in markup:
        end = len(marked(markup.partition("∅")[0].replace("²", "")).text)
        first = min(span for group in document.groups for span in group)
        document = document.with_omitted([Omitted(end - 1, end, first)])
    return rewrite(document, options=Options(kinds_named(kinds), **options))


@pytest.mark.parametrize(
    ("markup", "expected", "kind"),
    [
        ("{새길전자 문태오 대표}가 왔다. {문 대표}는 웃었다.", "문태오 대표는 웃었다.", "title"),
        ("{이영희 전 장관}이 왔다. {이 전 장관}은 웃었다.", "이영희 전 장관은 웃었다.", "title"),
        ("{최민수(41)씨}가 왔다. {최씨}는 웃었다.", "최민수씨는 웃었다.", "title"),
        ("{하서윤 누리당 대변인}이 왔다. {그}는 웃었다.", ". 하서윤 대변인은 웃었다.", "pronoun"),
        ("{문태오 전 국방부 장관}이 왔다. {그}가 웃었다.", ". 문태오 전 장관이 웃었다.", "pronoun"),
        ("{리오넬 메시}가 왔다. {이 선수}는 웃었다.", ". 리오넬 메시는 웃었다.", "phrase"),
        ("{12일} 비가 왔다. {이날} 길이 막혔다.", ". 12일 길이 막혔다.", "time"),
        ("{1953년 7월 9일}과 {2021년 7월 9일}이다. {이날} 왔다.", ". 2021년 7월 9일 왔다.", "time"),
        (
            "{예능 '달빛식당}'이 끝났다. {이 방송}은 길었다.",
            ". 달빛식당은 길었다.",
            "phrase",
        ),
        ("{김민준}<sup>1</sup>이 왔다. {그}는 웃었다.", ". 김민준은 웃었다.", "pronoun"),
        ("{김민준¹}이 왔다. {그}는 웃었다.", ". 김민준은 웃었다.", "pronoun"),
        ("{C}++는 언어다. {그것}은 빠르다.", ". C++는 빠르다.", "pronoun"),
        ("{다온}+가 나왔다. {그것}은 싸다.", ". 다온+는 싸다.", "pronoun"),
        ("{다온}+누리가 나왔다. {그것}은 싸다.", ". 다온은 싸다.", "pronoun"),
        ("어제 수아와 {하준}이 왔다. {그들}은 웃었다.", ". 수아와 하준은 웃었다.", "pronoun"),
        ("한서우 교수와 {하준}이 왔다. {그들}은 갔다.", ". 한서우 교수와 하준은 갔다.", "pronoun"),
        ("{한서우 교수와 문태오 대표}가 왔다. {그}는 갔다.", ". 문태오 대표는 갔다.", "pronoun"),
        ("{수아와 하준}이 왔다. {그들}은 웃었다.", ". 수아와 하준은 웃었다.", "pronoun"),
        ("{수아와 하준의 딸}이 왔다. {그녀}는 웃었다.", ". 수아와 하준의 딸은 웃었다.", "pronoun"),
        ('{수아}가 왔다. "수아는 춥다"고 했다∅.', '. 수아는 "수아는 춥다"고 했다.', "subject"),
        ("{1994년}에 왔다. {같은 해}에 떠났다.", ". 1994년에 떠났다.", "time"),
        ("{3월}에 왔다. {같은 달} 9일 떠났다.", ". 3월 9일 떠났다.", "time"),
        ("{수달}은 강에 산다. 물고기를 먹는다∅.", ". 수달은 물고기를 먹는다.", "subject"),
        ("{수아}가 왔다. 그러나 곧 떠났다∅.", ". 그러나 수아는 곧 떠났다.", "subject"),
        ('{수아}가 왔다. 이어 "춥다"고 말했다∅.', '. 이어 수아는 "춥다"고 말했다.', "subject"),
        ("{수아}가 왔다.\n- 곧 떠났다∅.", "\n- 수아는 곧 떠났다.", "subject"),
        ("{★수아}가 왔다. {그녀}는 웃었다.", ". 수아는 웃었다.", "pronoun"),
        ("{🎈수아}가 왔다. {그녀}는 웃었다.", ". 수아는 웃었다.", "pronoun"),
        ("{신약 ‘나렉스}’가 나왔다. {그것}은 싸다.", ". 나렉스는 싸다.", "pronoun"),
        ("{<i>문태오</i> 교수}가 왔다. {그}는 웃었다.", ". 문태오 교수는 웃었다.", "pronoun"),
        ("{새길은행}이 열렸다. <b>{이 회사}</b>는 작다.", " <b>새길은행</b>은 작다.", "phrase"),
        ("{새길은행}이 열렸다. {이 **회사}**는 작다.", " **새길은행**은 작다.", "phrase"),
        ("{S&amp;T}가 열렸다. {이 회사}는 작다.", ". S&amp;T는 작다.", "phrase"),
    ],
)
def test_kinds(markup, expected, kind):
    document = edited(markup)
    assert document.resolved[-len(expected) :] == expected
    assert [(edit.kind, edit.score) for edit in document.replacements] == [(kind, None)]
    assert edited(markup, "none").resolved == document.text
    decomposed = edited(unicodedata.normalize("NFD", markup))
    assert unicodedata.normalize("NFC", decomposed.resolved) == document.resolved


@pytest.mark.parametrize(
    "markup",
    [
        "{최모씨}가 왔다. {최씨}는 웃었다.",
        "{문태오 대표}가 왔다. {박 대표}는 웃었다.",
        "{김도하 대표}와 {김서윤 대표}가 왔다. {김 대표}는 웃었다.",
        "{가뭄}이 들었다. {이}는 비가 적었기 때문이다.",
        "{가뭄}이 들었다. {이}에 따라 값이 올랐다.",
        "{대회}가 열린다. {이}를 위해 길을 막았다.",
        "{철강과 조선}이 있다. {이들} 산업은 크다.",
        "{그}가 왔다. 곧 떠났다∅.",
        "{수아}가 왔다. 비가 그치자 수아는 곧 떠났다∅.",
        '{수아}가 왔다.\n비가 그쳤다."\n라고 말했다∅.',
        "떠난 지 {22일} 만에 왔다. {이날} 비가 왔다.",
    ],
)
def test_left_alone(markup):
    assert edited(markup).replacements == ()


STORY = '{수아}가 왔다. {²문태오 대표}는 "{그녀}가 좋다"고 했다. {²그}는 웃었다. 곧 떠났다∅.'


def test_annotating_and_keeping_quotations():
    assert edited(STORY, style="annotate").resolved.endswith(
        '"그녀(수아)가 좋다"고 했다. 그(문태오 대표)는 웃었다. (수아는) 곧 떠났다.'
    )
    assert '"그녀가 좋다"고 했다. 문태오 대표는' in edited(STORY, keep_quotations=True).resolved


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(("pronoun", "rest"), [("그걸", "로"), ("그건", "데"), ("그걸", "")])
def test_an_annotation_follows_the_whole_of_a_contraction(pronoun, rest, form):
    markup = unicodedata.normalize(form, f"{{노트북}}을 샀다. {{{pronoun}}}{rest} 좋다.")
    resolved = unicodedata.normalize("NFC", edited(markup, style="annotate").resolved)
    assert resolved == f"노트북을 샀다. {pronoun}{rest}(노트북) 좋다."


def test_a_score_covers_the_references_inside_its_name():
    document = marked("{준호}가 왔다. {²{그}의 형}도 왔다. {²그}는 웃었다.")
    details = {(8, 9): Detail(score=0.5), (18, 19): Detail(score=0.8)}
    result = rewrite(replace(document, details=details), options=Options(min_edit_score=0.45))
    assert [(e.name, e.score) for e in result.replacements] == [("준호", 0.5)]
    assert [(e.name, e.score) for e in result.withheld] == [("준호의 형", 0.4)]


def test_released_tuples_keep_their_items():
    document = pickle.loads(pickle.dumps(edited(STORY)))
    assert (len(document.entities[0]), len(document.replacements[0])) == (2, 4)
    assert (document.entities[1].type, document.replacements[0].name) == ("person", "수아")


@pytest.mark.parametrize(
    ("markup", "kind"),
    [
        ("{새길은행}이 있다. {이 회사}는 작다.", "organisation"),
        ("{단양}에 갔다. {그곳}은 멀다.", "place"),
        ("{12일} 왔다. {이날} 갔다.", "time"),
        ("{우산}이 있다. {그것}은 낡았다.", "other"),
    ],
)
def test_entity_types(markup, kind):
    assert edited(markup).entities[0].type == kind


@pytest.mark.parametrize(
    "save", [str.encode, lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n\r\n").encode()]
)
def test_aliases_join_entities_and_give_their_name(tmp_path, save):
    (tmp_path / "names").write_bytes(save("금융감독원\t금감원 | fss\n"))
    document = edited(
        "FSS가 나섰다. {금감원}은 바쁘다. {이 기관}은 크다.",
        aliases=Aliases.read(tmp_path / "names"),
    )
    assert document.entities == (("금융감독원", 3),)
    assert document.resolved == "FSS가 나섰다. 금감원은 바쁘다. 금융감독원은 크다."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("가\t나\n다\t나\n".encode(), ":2: '나' is already a name of '가'"),
        ("가, 나\n".encode(), ":1: expected"),
        ("가\t나\n".encode("cp949"), ":1: this is not UTF-8"),
    ],
)
def test_a_bad_alias_file_is_named(tmp_path, content, message):
    (tmp_path / "names").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Aliases.read(tmp_path / "names")


def test_a_chunk_has_its_text_and_entities():
    document = edited(STORY)
    rewritten, start = Rewritten(document), document.text.index("그는")
    chunk = rewritten.chunk(start, len(document.text))
    assert chunk.text == "문태오 대표는 웃었다. 수아는 곧 떠났다."
    assert [entity.name for entity in chunk.entities] == ["문태오 대표", "수아"]
    hit = rewritten.text.rindex("태오")
    assert rewritten.original_span(hit, hit + 2) == (start, start + 1)


@given(st.data())
def test_chunks_between_words_add_up_to_the_whole(data):
    document = edited(STORY)
    starts = [i + 1 for i, letter in enumerate(document.text) if letter == " "]
    cuts = [0, *sorted(data.draw(st.sets(st.sampled_from(starts)))), len(document.text)]
    chunks = list(map(Rewritten(document).chunk, cuts, cuts[1:]))
    assert "".join(chunk.text for chunk in chunks) == document.resolved
    assert [chunk.start for chunk in chunks] == cuts[:-1]


def test_edits_are_scored_against_gold_clusters():
    scorer, wrong = EditScorer(), STORY.replace("{²그}", "{그}")
    scorer.add(edited(STORY), edited(wrong).replacements)
    scores = scorer.scores()
    assert (scores["edits_precision"], scores["edits_recall"], scores["subject_edits"]) == (
        0.5,
        0.5,
        1,
    )


def test_a_masked_name_is_a_right_answer():
    scorer, document = EditScorer(), edited("{윤모(28)씨}가 왔다. {그}는 웃었다.")
    scorer.add(document, document.replacements)
    assert (scorer.scores()["edits"], scorer.counts["edits wanted"]) == (1, 1)


def test_a_particle_that_the_analyzer_missed_is_no_part_of_the_name():
    text = "윌프리드 왔다. 윌프리드가 갔다. 그는 웃었다."
    spans = [(0, 4), (9, 14), (19, 20)]
    tags = ("NNP", "NNP", "NP", "JX")
    found = zip([*spans, (20, 21)], tags, strict=True)
    morphemes = tuple(Morpheme(s, e, text[s:e], tag) for (s, e), tag in found)
    analysis = Analysis(sentences=((0, len(text)),), morphemes=morphemes)
    resolved = rewrite(Document(text).with_clusters([spans]), analysis).resolved
    assert resolved.endswith(" 윌프리드는 웃었다.")


@pytest.mark.parametrize("marks", ['""', "''", "“”", "‘’", "「」", "『』", "＂＂", ("<q>", "</q>")])
def test_any_quotation_stays_across_a_line_break(marks):
    quotation = f"{marks[0]}{{그}}는 정말\n착하다{marks[1]}"
    markup = f'{{민준}}이 왔다. <a href="x">수아</a>는 {quotation}고 했다. {{그}}는 웃었다.'
    assert [e.start for e in edited(markup, keep_quotations=True).replacements] == [
        marked(markup).clusters[0][-1][0]
    ]


def test_a_name_is_only_as_sure_as_the_reference_inside_it():
    document = marked("{준호}가 왔다. {그}의 형도 왔다. 그분은 컸다.")
    groups = [*document.groups, [(8, 12), (18, 20)]]
    details = {(8, 9): Detail(score=0.5), (18, 20): Detail(score=0.8)}
    edits = rewrite(document.with_clusters(groups, details)).replacements
    assert [(edit.name, edit.score) for edit in edits] == [("준호", 0.5), ("준호의 형", 0.4)]


@pytest.mark.parametrize(("link", "name"), [(0.5, "체리오니"), (0.95, "런던")])
def test_a_name_that_an_unsure_link_brought_does_not_name_the_entity(link, name):
    document = marked("{체리오니}가 {런던}에 갔다. {런던}은 컸다. {그}는 웃었다.")
    scores = zip(document.clusters[0], (1, link, 1, 1), strict=True)
    details = {span: Detail(score=score) for span, score in scores}
    assert rewrite(document.with_clusters(document.groups, details)).entities[0].name == name


@pytest.mark.parametrize(("link", "edits"), [(0.6, 0), (0.95, 1), (None, 1)])
def test_a_firm_is_a_city_only_by_a_sure_link(link, edits):
    document = marked("{부산광역시}에 갔다. {이 회사}는 크다.")
    details = {document.clusters[0][1]: Detail(score=link)}
    assert len(rewrite(document.with_clusters(document.groups, details)).replacements) == edits
