import json

import pytest

from korcoref_allennlp.cli import main
from korcoref_allennlp.document import Detail, Document
from korcoref_allennlp.scoring import Scorer

TEXT = "a b c d e f"


def headed(*mentions):
    """One entity of mentions such as "abc/b", which has the head b."""

    def span(letters):
        return TEXT.index(letters[0]), TEXT.index(letters[-1]) + 1

    heads = {span(words): Detail(span(head)) for words, head in (m.split("/") for m in mentions)}
    return Document(TEXT).with_clusters([list(heads)], heads)


@pytest.mark.parametrize(
    ("gold", "predicted", "partners"),
    [
        ("abc/a", "a/a", {(0, 1): (0, 5)}),
        ("abc/a", "abc/c", {}),
        ("b/b", "abc/b", {(0, 5): (2, 3)}),
        # The longer one covers all of the gold words too, but an equal mention pairs first.
        ("bc/c", "abc/c bc/c", {(2, 5): (2, 5)}),
        ("abcd/d", "bcd/d d/d", {(2, 7): (0, 7)}),
    ],
)
def test_mentions_match_by_their_head_words(gold, predicted, partners):
    documents = (headed(*side.split(), "f/f") for side in (gold, predicted))
    assert Scorer("corefud").aligned(*documents)[2] == {**partners, (10, 11): (10, 11)}


def test_a_prediction_without_a_tree_takes_its_heads_from_the_gold_one(tmp_path, capsys):
    rows = [
        ("철수와", 3, "Entity=(e1--1"),
        ("영희가", 1, "Entity=e1)"),
        ("오자", 5, "_"),
        ("그들은", 5, "Entity=(e1--1)"),
        ("웃었다", 0, "_"),
    ]
    lines = (f"{i}\t{w}\t_\t_\t_\t_\t{h}\tdep\t_\t{m}\n" for i, (w, h, m) in enumerate(rows, 1))
    gold, predicted = tmp_path / "gold.conllu", tmp_path / "predicted.jsonl"
    gold.write_text("".join(lines), "utf-8")

    def conll(first, match):
        text = " ".join(word for word, _, _ in rows)
        predicted.write_text(json.dumps({"text": text, "clusters": [[first, [11, 13]]]}))
        assert main(["score", str(gold), str(predicted), "--match", match, "--json"]) == 0
        return json.loads(capsys.readouterr().out)["conll"]

    assert conll([0, 6], "corefud") == conll([0, 2], "corefud") == conll([4, 6], "head") == 1
    assert conll([4, 6], "corefud") == conll([0, 2], "head") == 0.25
