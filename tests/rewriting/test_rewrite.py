import json
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.document import Analysis, Detail, Document, Morpheme
from korcoref_allennlp.rewriting import rewrite

CASES = Path(__file__).parents[2] / "fixtures" / "cases" / "rewriting.jsonl"


def marked(markup):
    """{그} is a mention of the first entity, and {²그} one of another."""
    text, opened, clusters = "", [], {}
    for piece in re.split(r"(\{[²³]?|\})", markup):
        if piece.startswith("{"):
            opened.append((piece, len(text)))
        elif piece == "}":
            entity, start = opened.pop()
            clusters.setdefault(entity, []).append((start, len(text)))
        else:
            text += piece
    return Document(text).with_clusters(clusters.values())


def check(markup, expected):
    """Checks the end of the result, for composed and for decomposed Hangul."""
    plain, decomposed = (rewrite(marked(unicodedata.normalize(f, markup))) for f in ("NFC", "NFD"))
    assert plain.resolved[-len(expected) :] == expected
    assert unicodedata.normalize("NFC", decomposed.resolved) == plain.resolved
    assert decomposed.entities == plain.entities


@pytest.mark.parametrize(
    "case", [*map(json.loads, CASES.read_text("utf-8").splitlines())], ids=lambda case: case["id"]
)
def test_cases(case):
    assert (
        rewrite(Document(case["text"]).with_clusters(case["clusters"])).resolved == case["resolved"]
    )


PAIRS = """는/은 가/이 를/을 와/과 와는/과는 와의/과의 는커녕/은커녕 였다/이었다 였던/이었던
    였습니다/이었습니다 예요/이에요 여서/이어서 여야/이어야"""
OPTIONAL_I = """랑 랑은 나 나마 든 든지 라도 란 라는 라고 라면 라서 며 야 야말로 다 지 죠 고 니까 냐
    구나 잖아 네요 래 거든"""
# Each tail after a vowel, after ㄹ and after another consonant.
TAILS = [
    *((short, full, full) for short, full in (pair.split("/") for pair in PAIRS.split())),
    *((short, f"이{short}", f"이{short}") for short in OPTIONAL_I.split()),
    *((f"로{rest}", f"로{rest}", f"으로{rest}") for rest in ("", "서", "써", "부터", "는", "의")),
    *(
        (fixed,) * 3
        for fixed in [
            "의",
            "에게는",
            "도",
            "만을",
            "처럼",
            "인데",
            "일까",
            "입니다",
            "임을",
            "이므로",
        ]
    ),
]


@pytest.mark.parametrize("tails", TAILS, ids=lambda tails: tails[0])
def test_particles_between_all_sounds(tails):
    for pronoun, old in zip(("그녀", "그들", "그것"), tails, strict=True):
        for name, new in zip(("철수", "서울", "민준"), tails, strict=True):
            result = rewrite(marked(f"{{{name}}}도 있다. {{{pronoun}}}{old}."))
            assert result.resolved == f"{name}도 있다. {name}{new}."


@pytest.mark.parametrize(
    ("pronoun", "after_vowel", "after_consonant"),
    [
        ("{그건}", "는", "은"),
        ("{이건}", "는", "은"),
        ("{그건요}", "는요", "은요"),
        ("{그게}", "가", "이"),
        ("{저걸}", "를", "을"),
        ("{그걸}로", "로", "으로"),
        ("{그걸로}", "로", "으로"),
        ("{그건}데", "인데", "인데"),
        ("{그걸}까", "일까", "일까"),
        ("{그겁}니다", "입니다", "입니다"),
        ("{그거}야", "야", "이야"),
        ("{그거였어}", "였어", "이었어"),
        ("{걘}", "는", "은"),
        ("{걜}", "를", "을"),
        ("{그녈}", "를", "을"),
        ("{거긴}", "는", "은"),
        ("{거기}서", "에서", "에서"),
        ("{여기서는}", "에서는", "에서는"),
        ("{그}이다", "이다", "이다"),
        ("{이}를", "를", "을"),
        ("{이 물건}을", "를", "을"),
        ("{그 작은 것이}", "가", "이"),
        ("{해당 제품}으로", "로", "으로"),
    ],
)
def test_fused_and_other_forms(pronoun, after_vowel, after_consonant):
    check(f"{{사과}}도 있다. {pronoun} 말이다.", f" 사과{after_vowel} 말이다.")
    check(f"{{수박}}도 있다. {pronoun} 말이다.", f" 수박{after_consonant} 말이다.")


@pytest.mark.parametrize(
    ("particles", "names"),
    [
        (
            ("는", "로"),
            "갤럭시 S24|아이폰 15|버전 2.9|KBS|NASA|Microsoft|Twitter|Nike|C++|50%|10km"
            "|1,000,000,000,000|파이널 판타지 Ⅳ|《토지》|Beyoncé|ＫＴ|さくら",
        ),
        (("은", "로"), "윈도 7|아폴로 11|U2 8|URL|VR|Google|Apple|Intel|html|'서울'|로키 Ⅶ"),
        (
            ("은", "으로"),
            "윈도 10|아이폰 13|웹 2.0|G20|2,000|IBM|CNN|Amazon|iPhone|Chrome|Facebook|Samsung"
            "|C#|5kg|「봄봄」|(주)한빛|Slack",
        ),
    ],
)
def test_readings(particles, names):
    for name in names.split("|"):
        topic, direction = particles
        check(f"{{{name}}}도 있다. {{그것}}은 {{그것}}으로", f" {name}{topic} {name}{direction}")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        # The writer's own particle shows how a name is read.
        ("{OPEC}은 기구다. {그곳}이 정한다.", "OPEC이 정한다."),
        ("{GitHub}는 크다. {그곳}을 쓴다.", "GitHub를 쓴다."),
        ("{李舜臣}은 장군이다. {그}가 이겼다.", "李舜臣이 이겼다."),
        ("{孔子}가 말했다. {그분}은 웃었다.", "孔子는 웃었다."),
        ("{孔子}의 말이다. {그}는 {그}의 길을 갔다.", "그는 孔子의 길을 갔다."),
        # Glosses and brackets
        ("{이순신(李舜臣, 1545~1598)}은 장군이다. {그}는 이겼다.", ". 이순신은 이겼다."),
        ("{이순신(李舜臣, 1545~1598)은} 장군이다. {그는} 이겼다.", ". 이순신은 이겼다."),
        ("{이순신(李舜臣,} 1545~1598)은 장군이다. {그는} 이겼다.", ". 이순신은 이겼다."),
        (
            "{《바람과 함께 사라지다》는} 길다. {이 책을} 샀다.",
            ". 《바람과 함께 사라지다》를 샀다.",
        ),
        ("《{엄마를 부탁해}》는 길다. {이 책}을 샀다.", ". 《엄마를 부탁해》를 샀다."),
        ("{민준}이 왔다. '{그}'는 웃었다.", "'민준'은 웃었다."),
        ("{민준}이 왔다. {그}(32)는 웃었다.", "민준(32)은 웃었다."),
        ('{민준이} 왔다. {"그는} 웃었다."', '"민준은 웃었다."'),
        # Particles inside spans
        ("{서울에서는} 비가 온다. {그곳으로} 가자.", " 서울로 가자."),
        ("범인은 {민준이었다.} 나는 {그를} 안다.", " 민준을 안다."),
        ("{C++는} 언어다. {그것을} 배운다.", " C++를 배운다."),
        ("{민준}이왔다.{그}가웃었다.", ".민준이웃었다."),
        ("{김\n민준}이 왔다. {그}\u200b는 웃었다.", " 김 민준은 웃었다."),
        # Modified and emphasised pronouns
        ("{민준}이 왔다. {불쌍한 그}는 울었다.", " 불쌍한 민준은 울었다."),
        ("{민준}이 왔다. {어제 만난 그 남자}는 울었다.", " 어제 만난 민준은 울었다."),
        ("{민준}이 왔다. {그} 역시 울었다.", " 민준 역시 울었다."),
        ("{민준}이 왔다. {그 자신}도 울었다.", " 민준 자신도 울었다."),
        ("{2010년}에 왔다. {그해} 겨울에 떠났다.", " 2010년 겨울에 떠났다."),
        ("{철수와 영희}가 왔다. {그들}은 앉았다.", ". 철수와 영희는 앉았다."),
        ("{사과}가 있다. 내가 찾던 건 {이거}야!", " 사과야!"),
        # Names with references inside them
        ("{서울}은 크다. {²{이 도시}의 시장}이 왔다. {²그}가 웃었다.", ". 서울의 시장이 웃었다."),
        ("{서울}은 크다. {²{이 도시} 주민}이 왔다. {²그}가 웃었다.", ". 서울 주민이 웃었다."),
        (
            '{철수}가 말했다. "{²{내} 동생}이 와." {²그}는 늦었다.',
            '"내 동생이 와." 철수의 동생은 늦었다.',
        ),
        ("{수아}는 {²{자기} 책}을 폈다. {²그것}은 낡았다.", "자기 책을 폈다. 수아의 책은 낡았다."),
        ("{민준}이 왔다. {²영희와 {그}}는 친구다. {²그들}이 웃었다.", "영희와 민준이 웃었다."),
        (
            "{³그}가 웃었다. {³{²그}의 딸}과 {²{그}의 형}과 {준호}가 왔다.",
            "준호의 형의 딸이 웃었다. 준호의 형의 딸과 준호의 형과 준호가 왔다.",
        ),
    ],
)
def test_rewrites(markup, expected):
    check(markup, expected)


@pytest.mark.parametrize(
    "markup",
    [
        "{한 남자}가 왔다. {그 남자}는 앉았다.",
        "{이 회사}는 크다. {그 기업}은 오래됐다.",
        "{정희}가 왔다. {그 정희}가 울었다.",
        "{이영희 교수}가 왔다. {이 교수}는 앉았다.",
        "{민준}이 왔다. {그} 사람은 앉았다.",
        "{민준}이 왔다. {그}중 하나다.",
        "{민준}이 왔다. {저}는 {제} 일을 합니다. {당신}은요?",
        "{나}는 갔다. {그}는 왔다.",
        '{민준}이 왔다. "{이놈}! {얘}야, {이 사람}아, 앉아."',
        "{그}는 {이순신}이다.",
        "{최유리}가 왔다. {유리}는 {그 여자}다.",
        "{범인}은 {그}였다.",
        "{이}를 {광합성}이라고 한다.",
        "{임진왜란}이 났다. {그때} 그는 어렸다.",
        "{전쟁}이 났다. {그 후} 그는 떠났다.",
        "{1월}에 왔다. {그 해} 겨울에 떠났다.",
        "{소행성}이 있다. {이다는} 작다. {이다를} 찾았다.",
        '{민준}이 왔다. "{이 자식}이 어딜 가? {얘} 너는 앉아."',
        '{순영}이 말했다. "{저 같은 사람}에게는 과거가 없어요."',
        "{이란}은 넓다. {이란}은 덥다.",
        "{{²그}의 형}이 왔다. {²{그}의 동생}도 왔다.",
        "{{그}의 형}이 왔다. {그}는 웃었다.",
        "먹을 {것}이 있다. {그것}은 달다.",
    ],
)
def test_left_alone(markup):
    assert rewrite(marked(markup)).replacements == ()


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("{조선의 장군 이순신}이 왔다. {그}는 웃었다.", "이순신"),
        ("{어제 서울에서 돌아온 김영희}가 왔다. {영희}는 웃었다.", "김영희"),
        ("{김 교수님}이 왔다. {김영희}는 웃었다.", "김영희"),
        ("{흐루쇼프}가 왔다. {니키타 흐루쇼프}는 웃었다.", "니키타 흐루쇼프"),
        ("{미국 대통령}이 왔다. {오바마}는 웃었다.", "오바마"),
        ("{한국}은 작다. {한국}은 춥다. {대한민국}은 나라다.", "대한민국"),
        ("{철수}가 왔다. {철수}는 앉았다. {알렉산드로스}는 웃었다.", "철수"),
        ("{삼성}은 크다. {모든 삼성 회사들}이 모였다.", "삼성"),
        ("{한 회사}가 있다. {푸른은행}이다.", "푸른은행"),
        ("{프랑스의 수도}는 크다. {파리}에 가자.", "파리"),
        ("{그 남자}가 왔다. {늙은 어부}는 앉았다. {노인}은 웃었다.", "늙은 어부"),
        ("{어제 시장에서 생선을 팔던 늙은 어부}가 왔다. {그}는 웃었다.", "늙은 어부"),
        ("{그는} 왔다. {그가} 웃었다.", "그"),
        ("{이지은} 씨가 왔다. {이지은}이 웃었다.", "이지은"),
    ],
)
def test_names(markup, name):
    document = marked(markup)
    assert rewrite(document).entities == ((name, len(document.clusters[0])),)


def test_only_missing_heads_entities_and_replacements_change():
    details = {(0, 7): Detail(score=0.5), (12, 14): Detail((12, 14), 0.25)}
    text = "김영희 교수가 왔다. 그는 책을 폈다."
    document = Document(text, id=3).with_clusters([[(0, 7), (12, 14)], [(15, 17)]], details)
    result = rewrite(document)
    assert result == replace(
        document,
        details={**details, (0, 7): Detail((4, 6), 0.5), (15, 17): Detail((15, 16))},
        entities=(("김영희 교수", 2),),
        replacements=((12, 13, "김영희 교수", 0),),
    )
    assert rewrite(result) == result


def test_kiwi_is_not_run_without_need(monkeypatch):
    document = marked("{민준}이 왔다. {그}는 웃었다.")
    analysis = KiwiAnalyzer().analyse(document.text)
    monkeypatch.setattr(KiwiAnalyzer, "analyse", lambda *_: pytest.fail("analysed"))
    assert rewrite(document, analysis).replacements == ((8, 10, "민준은", 0),)
    assert rewrite(Document("비가 온다.")) == Document("비가 온다.")


def test_a_long_chain_of_names_stays_short():
    # Each "그의 형" is the brother of the one before.
    starts = range(4, 4 + 6 * 2000, 6)
    morphemes = [Morpheme(0, 2, "준호", "NNP")]
    for at in starts:
        morphemes += [
            (at, at + 1, "그", "NP"),
            (at + 1, at + 2, "의", "JKG"),
            (at + 3, at + 4, "형", "NNG"),
        ]
    names = [(0, 2), *((at, at + 4) for at in starts)]
    document = Document("준호. " + "그의 형. " * len(starts)).with_clusters(
        [name, (at, at + 1)] for name, at in zip(names, starts, strict=False)
    )
    result = rewrite(document, Analysis((), tuple(map(Morpheme._make, morphemes))))
    assert result.resolved.startswith("준호. 준호의 형. 준호의 형의 형. 준호의 형의 형의 형.")
    assert max(len(entity.name) for entity in result.entities) <= 50


PIECES = [
    *"그이는을의 (《》)'.\n\u200b7",
    " ",
    "그건",
    "그녀",
    "민준",
    "했다",
    "내 ",
    "李",
    "가",
    "걸로",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=14), st.data())
def test_any_spans_give_ordered_edits_and_heads_inside_them(pieces, data):
    text = "".join(pieces)
    spans = [(a, b) for a in range(len(text)) for b in range(a + 1, min(a + 7, len(text) + 1))]
    entity_of = data.draw(st.dictionaries(st.sampled_from(spans), st.integers(0, 2), max_size=12))
    clusters = [[s for s in entity_of if entity_of[s] == i] for i in set(entity_of.values())]
    result = rewrite(Document(text).with_clusters(clusters))
    position = 0
    for start, end, new, cluster in result.replacements:
        assert position <= start < end <= len(text)
        assert new.startswith(result.entities[cluster].name)
        position = end
    assert [entity.count for entity in result.entities] == list(map(len, result.clusters))
    assert all(m.start <= m.head[0] < m.head[1] <= m.end for m in result.mentions)
