"""The rewritten text, its slider, pinning and the index, in a browser."""

import html
import shutil
from dataclasses import replace

import pytest

from korcoref_allennlp.document import Detail, Omitted
from korcoref_allennlp.rewriting import Options, rewrite
from korcoref_allennlp.rewriting.options import KINDS
from korcoref_allennlp.view import write_comparison, write_page
from tests.rewriting.test_rewrite import marked
from tests.view.browser import probed
from tests.view.test_view import HOSTILE, written

_LINKED = marked("{수아}가 왔다. {그녀}는 {²우산}을 폈다. {²그것}은 <낡았다>. 곧 떠났다.")
_SCORES = {(8, 10): Detail(score=0.95), (20, 22): Detail(score=0.4)}
STORY = rewrite(
    replace(_LINKED, details=_SCORES, id="story").with_omitted(
        [Omitted(33, 36, (8, 10), score=0.7)]
    ),
    options=Options(frozenset(KINDS), 0.5),
)

# The page is in a frame, since a window cannot be as narrow as a phone.
PROBE = """<script>onload = () => {
const page = frames[0].document, one = (selector) => page.querySelector(selector);
const all = (selector) => [...page.querySelectorAll(selector)];
all(".kc-block").forEach((block) => (block.style.contentVisibility = "visible"));
const shown = () => one(".kc-rewritten .kc-text").innerText;
const send = (element, name) => element.dispatchEvent(new Event(name, { bubbles: true }));
const lit = () => all(".kc-mention.kc-lit").map((mention) => mention.textContent);
const seen = { first: shown(), index: all(".kc-index a").map((link) => link.textContent) };
seen.slid = [0, 0.9].map((least) =>
  ((one("input").value = least), send(one("input"), "input"), shown()));
const mentions = all(".kc-mention");
mentions[0].click();
send(mentions[2], "pointerover");
seen.pinned = lit();
page.body.click();
seen.released = lit();
seen.fits = page.documentElement.scrollWidth <= frames[0].innerWidth;
seen.listIsShort = one(".kc-entities").offsetHeight < 100;
seen.images = all("img").length;
const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((part) => part / 255)
  .map((x) => (x < 0.04 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4))
  .reduce((sum, x, i) => sum + x * [0.2126, 0.7152, 0.0722][i], 0.05);
const contrast = (element, part) => {
  const a = light(getComputedStyle(element, part).color);
  const b = light(getComputedStyle(element).backgroundColor);
  return Math.max(a / b, b / a);
};
mentions[0].click();
seen.readable = all("ins, .kc-mention[data-entity]")
  .every((e) => Math.min(contrast(e), contrast(e, "::after")) >= 4.5);
seen.dark = light(getComputedStyle(one(".kc")).backgroundColor) < 0.2;
document.body.textContent = JSON.stringify(seen);
};</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
@pytest.mark.parametrize(("width", "dark"), [(1200, False), (360, True)])
def test_in_chromium(tmp_path, width, dark):
    page = written(write_page, [STORY, replace(STORY, extra={"title": HOSTILE})])
    page = page.replace("(prefers-color-scheme: dark)", "all" if dark else "not all")
    frame = f'<iframe width="{width}" height="700" srcdoc="{html.escape(page)}"></iframe>'
    assert probed(tmp_path, f'<!doctype html><meta charset="utf-8">{frame}{PROBE}') == {
        "first": STORY.resolved,
        "index": ["story", HOSTILE],
        "slid": [
            "수아가 왔다. 수아는 우산을 폈다. 우산은 <낡았다>. 수아는 곧 떠났다.",
            "수아가 왔다. 수아는 우산을 폈다. 그것은 <낡았다>. 곧 떠났다.",
        ],
        "pinned": ["수아", "그녀"],
        "released": [],
        "fits": True,
        "listIsShort": True,
        "images": 0,
        "readable": True,
        "dark": dark,
    }


def test_a_comparison_opens_with_its_scores_and_legend():
    body = written(write_comparison, [(STORY, STORY)]).partition("<body>")[2]
    assert body.index("CoNLL") < body.index("kc-legend") < body.index("story")
