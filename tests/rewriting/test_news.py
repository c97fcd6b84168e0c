"""What newspapers print: foreign names, offices, ranges of dates, and numbered items."""

from dataclasses import replace
from itertools import chain

import pytest

from korcoref_allennlp.analysis.interfaces import complete
from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.analysis.taggers import ENTITY_MODEL, EntityTagger
from korcoref_allennlp.document import Detail
from korcoref_allennlp.rewriting import Aliases, Options, rewrite
from tests.rewriting.test_options import edited
from tests.rewriting.test_rewrite import marked

TAGGER = EntityTagger(ENTITY_MODEL)


def predicted(markup, **options):
    """As a model that is sure of each link would give it."""
    document = marked(markup)
    details = dict.fromkeys(chain(*document.groups), Detail(score=0.99))
    analysis = complete(document, KiwiAnalyzer(), None, TAGGER)
    return rewrite(replace(document, details=details), analysis, Options(**options))


@pytest.mark.parametrize(
    ("markup", "ending"),
    [
        ("{도널드 밀러 미국 장관}이 왔다. {그}는 갔다.", ". 도널드 밀러 미국 장관은 갔다."),
        ("조 바이든 전 {미국 대통령}이 왔다. {그}는 갔다.", ". 조 바이든 전 미국 대통령은 갔다."),
        ("시진핑(習近平) {중국 국가주석}이 왔다. {그}는 갔다.", ". 시진핑 중국 국가주석은 갔다."),
        ("수아는 {미국 대통령}을 만났다. {그}는 갔다.", ". 미국 대통령은 갔다."),
        ("{이민준(11)군}은 상을 받았다. {이군}은 웃었다.", ". 이민준군은 웃었다."),
        ("{김영수·박철민 의원}이 왔다. {박 의원}은 웃었다.", ". 박철민 의원은 웃었다."),
        ("{안상미/피해자 대책위원장}이 왔다. {그}는 갔다.", ". 안상미 대책위원장은 갔다."),
        ("{정민호 부총리 겸 재정부 장관}이 왔다. {그}는 갔다.", ". 정민호 부총리는 갔다."),
        (
            "{더불어미래당 박서진 대표}가 왔다. {박 대표}는 섰다. {그}는 갔다.",
            ". 박서진 대표는 갔다.",
        ),
        ("{왼손 에이스 류하준}이 왔다. {류하준}은 섰다. {그}는 갔다.", ". 류하준은 갔다."),
        ("{정우빈 금융감독원장}이 왔다. {정 금감원장}은 갔다.", ". 정우빈 금감원장은 갔다."),
        ("위원장을 맡은 {김민수 의원}이 왔다. {김 위원장}은 갔다.", ". 김민수 위원장은 갔다."),
        ("{김민수 대표}가 왔다. {김씨}는 갔다.", ". 김민수씨는 갔다."),
        ("{김민수 대표}가 왔다. {김 교수}는 갔다.", ". 김 교수는 갔다."),
        ("{한도윤 위원장}이 왔다. {한 의원}은 갔다.", ". 한 의원은 갔다."),
        ("{누리당}이 모였다. {같은 당} 윤태경 의원도 왔다.", ". 누리당 윤태경 의원도 왔다."),
        ("{외주사 (주)테크원}이 졌다. {그것}은 작다.", "(주)테크원은 작다."),
        ("새길물산({이하 새길})이 열렸다. {이 회사}는 작다.", ". 새길은 작다."),
        ("영화 ‘{겨울의 끝}’을 찍었다. {이 영화}로 상을 받았다.", ". ‘겨울의 끝’으로 상을 받았다."),
        ("단편 「{숨}」을 썼다. {이 작품}은 짧다.", ". 「숨」은 짧다."),
        ("회의는 {10∼12일} 열렸다. {이날} 비가 왔다.", ". 10∼12일 비가 왔다."),
        ("{2020년 2월 3일} 잡혔다. {같은 달} 5일 풀려났다.", ". 2020년 2월 5일 풀려났다."),
        ("{2020년 2월 3일} 잡혔다. {그해} 겨울에 풀려났다.", ". 2020년 겨울에 풀려났다."),
        ("{지난 3일} 왔다. {같은 날}인 3일 떠났다.", ". 같은 날인 3일 떠났다."),
        ("{지난 3일} 왔다. {이날}(3일) 떠났다.", ". 이날(3일) 떠났다."),
    ],
)
def test_a_predicted_link(markup, ending):
    assert predicted(markup).resolved[-len(ending) :] == ending


def test_a_labelled_link_may_change_the_office():
    assert edited("{김민수 대표}가 왔다. {김 교수}는 갔다.").resolved.endswith(
        "김민수 교수는 갔다."
    )


@pytest.mark.parametrize("mark", ["①", "ㅇ", "3)"])
def test_a_subject_follows_its_items_mark(mark):
    assert edited(f"{{수아}}가 왔다.\n{mark} 곧 떠났다∅.").resolved.endswith(
        f"{mark} 수아는 곧 떠났다."
    )


def test_an_organisations_alias_does_not_name_a_person():
    markup = "{금감원}이 나섰다. {정우빈 원장}이 왔다. {정 원장}은 갔다."
    resolved = predicted(markup, aliases=Aliases({"금융감독원": ["금감원"]})).resolved
    assert resolved.endswith(". 정우빈 원장은 갔다.")
