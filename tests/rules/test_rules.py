import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from korcoref_allennlp.analysis.interfaces import complete
from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.analysis.taggers import (
    DEPENDENCY_MODEL,
    ENTITY_MODEL,
    DependencyTagger,
    EntityTagger,
)
from korcoref_allennlp.document import Document
from korcoref_allennlp.rules import detect_mentions, link_mentions

TOOLS = KiwiAnalyzer(), DependencyTagger(DEPENDENCY_MODEL), EntityTagger(ENTITY_MODEL)
DTYPES = [None, "wiki", "fiction", "chat"]
STORY = '김영희 교수는 서울에서 철수의 어머니를 만났다.\n그녀는 "나는 이 도시가 좋아." 하고 말했다.'


def analyse(text):
    return complete(Document(text), *TOOLS)


def parse(marked):
    """The text and the entities of `[민준|1]이 왔다.`"""
    text, opened, entities = "", [], {}
    for piece in re.finditer(r"\[|(?:\|(\d))?\]|[^\[\]|]+", marked):
        if piece[0] == "[":
            opened.append(len(text))
        elif piece[0].endswith("]"):
            entities.setdefault(piece[1] or piece.start(), []).append((opened.pop(), len(text)))
        else:
            text += piece[0]
    return text, sorted(map(sorted, entities.values()))


@pytest.mark.parametrize(
    ("dtype", "marked"),
    [
        (None, "[[김지운] [감독]]이 [서울]에 왔다. [그]는 웃었다."),
        (None, "[우산]을 샀다. [그 우산]은 비쌌다."),
        (None, "[이 동물]은 [무엇]일까?"),
        ("wiki", "[1950년 6월 25일]에 [한국 전쟁]이 일어났다. [이 전쟁]은 길었다."),
        ("wiki", "[뉴욕](New York)에서 《[작은 아씨들]》이 나왔다."),
        ("fiction", "[[그]의 늙은 어머니]는 서울에서 [김 서방]에게 편지를 보냈다."),
        ("fiction", "[바위]는 울었다. [나]는 [바위]에게 떡을 주었다."),
        ("fiction", "바위에 앉아 강을 보았다. 사람은 누구나 늙는다."),
    ],
)
def test_detection(dtype, marked):
    text, entities = parse(marked)
    assert detect_mentions(text, analyse(text), dtype) == sorted(span for [span] in entities)


LINKS = {
    "exact": (None, "[서울 시청|1]이 열렸다. [부산]은 멀다. [서울시청|1]은 크다."),
    "particles": ("wiki", "[미국에서|1] 왔다. [영국과] 달리 [미국은|1] 넓다."),
    "title": (
        None,
        "[김영희 교수|1]가 [박민수 교수|2]를 만났다. [김 교수|1]와 [민수 씨|2]가 웃었다.",
    ),
    "shared title": (
        "fiction",
        "[김 서방|1]이 [송 서방|2]을 불렀다. [김 서방|1]과 [송 서방|2]은 갔다.",
    ),
    "name parts": (None, "[[김지운] [감독]|1]이 왔다. [김 감독|1]은 웃었다."),
    "abbreviation": (None, "[금융감독원|1]이 [금융위원회]를 찾았다. [금감원|1]은 침묵했다."),
    "alias": (None, "[세계보건기구|1]([WHO|1])가 발표했다."),
    "apposition": (None, "[교사|1]인 [이동진|1]이 왔다."),
    "predicate": (None, "[이 동물|1]은 [호주]에 산다. [이 동물|1]은 [무엇|1]일까?"),
    "head": (None, "[오트란토 전투|1]가 벌어졌다. [이탈리아]는 [이 전투|1]에서 졌다."),
    "kin": ("fiction", "[어머니|1]가 왔다. [아버지]는 [엄마|1]를 보았다."),
    "gender": ("fiction", "[소년|1]은 [소녀|2]를 보았다. [그녀|2]는 웃었다."),
    "number": ("fiction", "[아이들|1]이 [노인|2]을 보았다. [그|2]는 [그들|1]을 불렀다."),
    "place": (None, "[김민수|1]는 [부산|2]에 갔다. [그|1]는 [그곳|2]에서 살았다."),
    "reflexive": ("fiction", "[영감|1]은 [머슴]에게 [자기|1] 짐을 맡겼다."),
    "demonstrative": (None, "[삼성전자|1]가 [부산]에 왔다. [이 회사|1]는 크다."),
    "speakers": (
        "fiction",
        '[영감|1]은 말했다.\n"[나|1]는 [너|2]를 믿는다."\n'
        '"[저|2]도 [당신|1]을 믿어요." 하고 [머슴|2]이 말했다.',
    ),
    "narrator": ("fiction", '[나|1]는 걸었다. [아내|2]가 "[나|2]도 가요." 했다. [내|1]가 웃었다.'),
    "chat": ("chat", "[민수|1]: [나|1] 왔어.\n[지영|2]: [너|1] 늦었네. [난|2] 벌써 왔지."),
}


@pytest.mark.parametrize(("dtype", "marked"), LINKS.values(), ids=LINKS)
def test_linking(dtype, marked):
    text, entities = parse(marked)
    mentions = [span for entity in entities for span in entity]
    assert link_mentions(text, analyse(text), mentions[::-1], dtype) == entities


@pytest.mark.parametrize("dtype", DTYPES)
def test_odd_spellings_give_the_same_entities(dtype):
    def resolve(text):
        analysis = analyse(text)
        entities = link_mentions(text, analysis, detect_mentions(text, analysis, dtype), dtype)
        return [[normalise(text[start:end]) for start, end in entity] for entity in entities]

    odd = unicodedata.normalize("NFD", STORY).replace(" ", "\u00a0 ").replace("\n", "\r\n")
    assert resolve("\ufeff" + odd) == resolve(STORY) != []


PIECES = [
    *STORY.split(),
    *" \n\"'“”():《》-·",
    "\u200b",
    "\u0301",
    "😀",
    "그건",
    "씨",
    "님",
    "A",
    "3월",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(DTYPES), st.data()
)
def test_any_text_and_any_spans(text, dtype, data):
    analysis = analyse(text)
    found = detect_mentions(text, analysis, dtype)
    assert found == sorted(set(found))
    assert all(0 <= start < end <= len(text) for start, end in found)
    assert not any(a < c < b < d for a, b in found for c, d in found)
    offsets = st.integers(0, len(text))
    drawn = data.draw(st.lists(st.tuples(offsets, offsets)))
    spans = found + [(start, end) for start, end in drawn if start < end]
    entities = link_mentions(text, analysis, spans, dtype)
    assert sorted(span for entity in entities for span in entity) == sorted(set(spans))
