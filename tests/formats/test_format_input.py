"""Finding files, and what bad input is told."""

import io
import json
import subprocess
import sys
import unicodedata

import pytest

from korcoref_allennlp.document import MAX_CHARACTERS, InputError
from korcoref_allennlp.formats import output_format, read
from korcoref_allennlp.formats.splits import in_split


def line(**fields):
    return json.dumps({"text": "가나다"} | fields)


def word(number=1, head="0", misc="_"):
    return f"{number}\t가\t_\t_\t_\t_\t{head}\troot\t_\t{misc}\n"


def conll(*cells):
    rows = "".join(f"d 0 0 가 {cell}\n" for cell in cells)
    return f"#begin document (d); part 000\n{rows}#end document\n"


@pytest.mark.parametrize(
    "format, content, message",
    [
        ("jsonl", line() + '\n{"text": "가', "in:2: broken JSON at column 10"),
        ("jsonl", "[\n" + line(), "in:1: .*one whole object on each line"),
        ("jsonl", "[" * 100_000, "in:1: the JSON is nested too deeply"),
        ("jsonl", '"가"', "in:1: the JSON value must be an object"),
        ("jsonl", '{"Text": "가"}', "in:1: `text` is missing.*'Text'"),
        ("jsonl", '{"text": "가", "text": "나"}', "in:1: the field `text` is given twice"),
        ("jsonl", '{"sentences": []}', "give the format e2e"),
        ("jsonl", line(Clusters=[]), "'Clusters' must be spelled 'clusters'"),
        ("jsonl", line(id=True), "`id` must be a string or a whole number"),
        ("jsonl", line(dtype=3), "`dtype` must be a string"),
        ("jsonl", line(clusters=[[[2, 4]]]), r"in:1: the span \[2, 4\] is empty or outside"),
        ("jsonl", line(clusters=[[0, 1]]), r"must be \[start, end\], not 0"),
        ("jsonl", line(clusters=[[[0, 1]], [[0, 1]]]), "listed twice"),
        ("jsonl", line(analysis={"morphs": []}), "`analysis` takes .*not 'morphs'"),
        ("jsonl", line(analysis={"sentences": [[0, 2], [1, 3]]}), "out of order or overlaps"),
        ("jsonl", line(analysis={"morphemes": [[0, 4, "가", "NNG"]]}), "outside the text"),
        ("jsonl", line(analysis={"dependencies": [[0, 1]]}), r"must be \[start, end, label\]"),
        ("text", "a\n가".encode("cp949"), "in:2: the file is not valid UTF-8.*--encoding"),
        ("text", "a".encode("utf-16-le"), "in:1: the file has a NUL"),
        ("brackets", "\n\t[가 [나]", r"in:2: unbalanced brackets: .* \[ at column 2"),
        ("brackets", "\t가]", "in:1: unbalanced brackets"),
        ("brackets", "\t[가|]", "needs an entity"),
        ("brackets", "\tC:\\Users", r"\\U at column 4 is not one of"),
        ("brackets", "news [가]", "a tab"),
        ("conllu", word() + word(2, misc="Entity=(e1"), "in:2: unbalanced .* never closes"),
        ("conllu", word(misc="Entity=e1)"), "in:1: unbalanced .* never opens"),
        ("conllu", word(misc="Entity=e1"), "in:1: unbalanced brackets in Entity=e1"),
        ("conllu", word(misc="Entity=(e1--2)"), "the head of a mention of e1 is outside it"),
        ("conllu", word() + word(), "in:2: the word's ID is '1', not 2"),
        ("conllu", word(head="2"), "the HEAD '2' is not in the sentence"),
        ("conllu", word().replace("\t", " "), "in:1: a CoNLL-U row has 10"),
        ("conll2012", conll("-", "(1"), "in:3: unbalanced .* never closes"),
        ("conll2012", conll("-", ""), "in:3: the row has 4 columns, where 5"),
        ("conll2012", conll("(ARG0*)"), "in:2: the last column"),
        ("conll2012", conll("-").replace("#end document", ""), "no `#end document`"),
        ("conll2012", word(), "give the format conllu"),
        ("e2e", '{"sentences": [["가"]], "clusters": [[[0, 1]]]}', "outside the 1 tokens"),
        ("e2e", '{"sentences": [["가/NNG", "나/NNG", "다"]]}', "'다' lacks the /TAG"),
        ("e2e", r'{"sentences": [["\ud800/NNG"]]}', "in:1: the morphemes cannot be joined"),
        ("doccano", line(label=["positive"]), r"a label must be \[start, end, label\]"),
        ("nikl", '{"document": [{"sentence": [{}]}]}', "in:document 1: `form` is missing"),
        ("nikl", '{\n"document": [,]}', "in:2: broken JSON"),
        ("etri", '{"result": -1, "reason": "Invalid key"}', "error: Invalid key"),
        ("koconovel", "", "text.jsonl: cannot read the file"),
        ("xml", "", "the format 'xml' is not one of brackets, .*jsonl"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_bad_input_names_its_place_and_cause(parse, format, content, message):
    with pytest.raises(InputError, match=message):
        parse(content, format)


def test_limit_and_encoding_name(parse):
    with pytest.raises(InputError, match="limit of 2,000,000"):
        parse("a" * (MAX_CHARACTERS + 1), "text")
    with pytest.raises(InputError, match="no text encoding named 'korean-ish'"):
        parse("", "text", encoding="korean-ish")


@pytest.mark.parametrize(
    "format, good, bad",
    [
        ("jsonl", line() + "\n", b"{\n"),
        ("jsonl", line() + "\n", '{"text": "가"}\n'.encode("cp949")),
        ("conllu", "# newdoc\n" + word() + "\n", b"# newdoc\n1\n\n"),
        ("conll2012", conll("-"), b"#begin document (cut)\n"),
    ],
)
def test_reading_goes_on_past_a_bad_document(parse, format, good, bad):
    errors = []
    documents = parse(good.encode() + bad + good.encode(), format, on_error=errors.append)
    assert (len(documents), len(errors)) == (2, 1)


def test_suspect_files_are_named_in_a_warning(parse, caplog):
    parse(line(text=unicodedata.normalize("NFD", "민준"), clusters=[[[0, 2]]]), "jsonl")
    assert "mentions that cut a decomposed syllable" in caplog.text
    assert parse("", "conllu") == []
    assert "files with no documents: 1" in caplog.text


def test_folder(tmp_path, caplog):
    (tmp_path / "a").mkdir()
    for name in ["b.TXT", "a/c.txt", ".hidden.txt", "notes.md"]:
        (tmp_path / name).write_text("x")
    assert [document.id for document in read(tmp_path)] == ["a/c.txt", "b.TXT"]
    assert "files skipped as not text: 1 (notes.md)" in caplog.text
    with pytest.raises(InputError, match="no conllu files"):
        read(tmp_path, "conllu")
    (tmp_path / "d.conllu").touch()
    with pytest.raises(InputError, match=r"--from.*conllu, text"):
        read(tmp_path)


def test_names(samples):
    with pytest.raises(InputError, match=r"--from.*etri, jsonl or nikl"):
        next(read(samples / "nikl.json"))
    with pytest.raises(InputError, match=r"absent\.jsonl: there is no such file"):
        read("absent.jsonl")
    assert [output_format(name) for name in ("a.CoNLLU", "a.conll", "a")] == [
        "conllu",
        "conll2012",
        None,
    ]


def test_standard_input_is_streamed(monkeypatch):
    stream = io.BytesIO(f"{line()}\n".encode() * 10_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert next(read("-")).origin == "<stdin>:1"
    assert stream.tell() < 100_000


def test_import_is_light():
    check = (
        "import sys, korcoref_allennlp.formats; assert not {'torch', 'kiwipiepy'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


def test_split_is_a_stable_partition():
    def members(split, seed=1):
        return [number for number in range(1000) if in_split(number, split, seed)]

    assert sorted(members("train") + members("dev") + members("test")) == list(range(1000))
    assert 70 < len(members("dev")) < 130
    assert members("test")[:4] == [29, 30, 38, 39]
    assert members("test", seed=2) != members("test")
    with pytest.raises(InputError, match="train, dev or test"):
        in_split("a", "validation", 1)
