import io
import re
import shutil
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from korcoref_allennlp import formats
from korcoref_allennlp.document import Detail, Document, Entity, InputError, SentenceScores
from korcoref_allennlp.view import fragment, render_page, write_comparison, write_page
from tests.view.browser import probed

FAMILY = Document("철수의 어머니가 왔다. 그녀는 그를 불렀다.", id="family").with_clusters(
    [[(0, 2), (17, 18)], [(0, 7), (13, 15)]], {(17, 18): Detail(score=0.875)}
)
HOSTILE = '</script><img src=x onerror="document.title=1">&amp;\'<!--'


class Parsed(HTMLParser):
    """The text of each block, and each mention's attributes with its text."""

    def __init__(self, page):
        super().__init__()
        self.blocks, self.mentions, self.open, self.inside = [], [], [], False
        self.feed(page)
        assert not self.open

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if "kc-text" in attributes.get("class", ""):
            self.inside = True
            self.blocks.append("")
        elif self.inside:
            assert tag == "span"
            self.open.append({**attributes, "start": sum(map(len, self.blocks)), "text": ""})
            self.mentions.append(self.open[-1])

    def handle_endtag(self, tag):
        if self.inside and tag == "span":
            self.open.pop()
        else:
            assert not self.open
            self.inside = False

    def handle_data(self, data):
        if self.inside:
            self.blocks[-1] += data
            for mention in self.open:
                mention["text"] += data


def written(write, items, **options):
    stream = io.StringIO()
    write(items, stream, **options)
    return stream.getvalue()


def test_mentions_nest_and_entities_are_listed():
    page = written(write_page, [replace(FAMILY, entities=(Entity("철수", 2), Entity("엄마", 2)))])
    assert [(m["text"], m["data-entity"], m["title"]) for m in Parsed(page).mentions] == [
        ("철수의 어머니", "2", "2: 엄마"),
        ("철수", "1", "1: 철수"),
        ("그녀", "2", "2: 엄마"),
        ("그", "1", "1: 철수 (score 0.88)"),
    ]
    assert re.findall(r'<b>(\d)</b><span lang="ko">(\w+)', page) == [("1", "철수"), ("2", "엄마")]
    assert not re.search(r"https?:|src=|href=|url\(|@import", page)


@settings(derandomize=True, deadline=None)
@given(st.text('가<&" \n', min_size=1, max_size=12), st.data())
def test_every_mention_covers_its_own_characters_even_when_they_cross(text, data):
    spans = [(start, end) for end in range(len(text) + 1) for start in range(end)]
    chosen = data.draw(st.lists(st.sampled_from(spans), unique=True, max_size=8))
    details = {span: Detail(score=i / 100) for i, span in enumerate(chosen)}
    parsed = Parsed(fragment(Document(text).with_clusters([[span] for span in chosen], details)))
    assert "".join(parsed.blocks) == text
    for span, detail in details.items():
        pieces = [m for m in parsed.mentions if f"{detail.score:.2f}" in m["title"]]
        covered = [m["start"] + i for m in pieces for i in range(len(m["text"]))]
        assert covered == list(range(*span))


@pytest.mark.parametrize("gap", ["\n", ". ", " "])
def test_a_long_text_is_cut_into_blocks_between_mentions(gap):
    word = f"김{gap}철수{gap}"
    spans = [(i * len(word), (i + 1) * len(word) - len(gap)) for i in range(3000)]
    parsed = Parsed(fragment(Document(word * 3000).with_clusters([spans])))
    assert len(parsed.blocks) > 1
    assert "".join(parsed.blocks) == word * 3000
    assert [m["text"] for m in parsed.mentions] == [f"김{gap}철수"] * 3000


def test_documents_are_rendered_as_they_arrive():
    documents = iter([FAMILY, Document("")])
    pieces = render_page(documents)
    assert "family" in next(pieces) + next(pieces)
    assert list(documents) == [Document("")]


def test_characters_that_a_page_cannot_hold_stay_visible():
    assert Parsed(fragment(Document("a\ud800\x00"))).blocks == ["a\ufffd\ufffd"]


def test_a_document_shows_itself_in_a_notebook():
    assert FAMILY._repr_html_() == fragment(FAMILY)


def test_the_page_is_an_output_format():
    format = formats.output_format("out.HTML")
    assert written(formats.write, [FAMILY], format=format) == written(write_page, [FAMILY])


def test_heat_map():
    first, second = (0, 12), (13, 24)
    scores = (
        SentenceScores((0, 2), 0.9, ((first, 0.1),)),
        SentenceScores((13, 15), 0.05, ((first, 0.7), (second, 0.25))),
    )
    rows = re.findall("<tr>(.*?)</tr>", fragment(replace(FAMILY, sentence_scores=scores)))
    cells = [re.findall("<t[dh].*?>(.*?)</t[dh]>", re.sub("</?small>", "", row)) for row in rows]
    assert cells == [
        ["", "1철수", "2그녀"],
        ["No antecedent", "90", "5"],
        ["1 철수의 어머니가 왔다.", "10", "70"],
        ["2 그녀는 그를 불렀다.", "", "25"],
    ]
    assert "<table" not in fragment(FAMILY)


def test_heat_map_of_a_long_text_has_only_the_rows_near_each_noun():
    spans = [(start, start + 2) for start in range(0, 3000, 3)]
    scores = tuple(SentenceScores(span, 0.5, ((spans[0], 0.001), (span, 0.5))) for span in spans)
    page = fragment(Document("비. " * 1000, sentence_scores=scores))
    assert page.count("<table") == 50
    assert page.count('<th scope="row">') == 1000 + 50


def faults(gold, predicted, **options):
    page = written(write_comparison, [(gold, predicted)], **options)
    mentions = Parsed(page).mentions
    return page, [(m["text"], m.get("data-entity"), m.get("data-fault")) for m in mentions]


def test_comparison_marks_each_kind_of_fault():
    document = Document("a b c d e f g h")

    def linking(*clusters):
        starts = [map(document.text.index, cluster) for cluster in clusters]
        return document.with_clusters([(i, i + 1) for i in cluster] for cluster in starts)

    page, marks = faults(linking("abc", "def", "h"), linking("ab", "cde", "gh"))
    right = [("a", "1", None), ("b", "1", None)], [("d", "2", None), ("e", "2", None)]
    assert marks == [
        *right[0],
        ("c", "1", "wrong link"),
        *right[1],
        ("f", "2", "missed"),
        ("h", None, None),
        *right[0],
        ("c", "2", "wrong link"),
        *right[1],
        ("g", "3", "spurious"),
        ("h", "3", "spurious"),
    ]
    assert "Missed: 1 · Spurious: 2 · Wrongly linked: 1" in page
    page, _ = faults(linking("abc", "def", "h"), linking("ab", "cde", "gh"), singletons=True)
    assert "Missed: 1 · Spurious: 1 · Wrongly linked: 1" in page


def test_comparison_follows_the_match():
    with_particles = FAMILY.with_clusters([[(0, 3), (17, 19)], [(0, 8), (13, 16)]])
    assert {fault for *_, fault in faults(FAMILY, with_particles)[1]} == {None}
    page, marks = faults(FAMILY, with_particles, match="exact")
    assert [fault for *_, fault in marks] == ["missed"] * 4 + ["spurious"] * 4
    assert "Match: exact span" in page
    with pytest.raises(InputError, match="another text"):
        faults(FAMILY, Document("다른 글"))


PROBE = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const point = (element) => element.dispatchEvent(new Event("pointerover", { bubbles: true }));
const [outer, inner] = all(".kc-mention");
const fill = () => getComputedStyle(inner).backgroundColor;
const seen = { nested: outer.offsetHeight > inner.offsetHeight };
const before = fill();
point(inner);
Object.assign(seen, { pointed: texts(".kc-mention.kc-lit"), changed: fill() !== before });
point(document.body);
seen.left = texts(".kc-lit");
outer.focus();
outer.dispatchEvent(new Event("focusin", { bubbles: true })); // a headless window may lack focus
point(document.body);
seen.focused = texts(".kc-mention.kc-lit");
seen.steps = [1, 2, 3].map(() => (all("button")[0].click(), texts(".kc-current")[0]));
seen.hostile = [texts("h2")[2], texts(".kc-text")[2], texts("button span")[4]];
seen.images = all("img").length;
seen.host = getComputedStyle(all("h2").pop()).fontSize;
document.body.textContent = JSON.stringify(seen);
</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
@pytest.mark.parametrize("notebook", [False, True])
def test_in_chromium(tmp_path, notebook):
    hostile = replace(
        Document(HOSTILE, id=HOSTILE).with_clusters([[(0, 12), (10, 30)]]),
        entities=(Entity(HOSTILE, 2),),
        sentence_scores=(SentenceScores((9, 50), 0.5, (((0, 50), 0.5),)),),
    )
    documents = [FAMILY, FAMILY, hostile]
    if notebook:
        page = '<!doctype html><meta charset="utf-8">' + "".join(map(fragment, documents))
    else:
        page = written(write_page, documents)
    assert probed(tmp_path, f"{page}<h2>The host's own</h2>{PROBE}") == {
        "nested": True,
        "pointed": ["철수", "그"],
        "changed": True,
        "left": [],
        "focused": ["철수의 어머니", "그녀"],
        "steps": ["철수", "그", "철수"],
        "hostile": [HOSTILE] * 3,
        "images": 0,
        "host": "24px",
    }
