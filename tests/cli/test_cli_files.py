"""Tables, arrays, marked-up and compressed files, through the commands."""

import csv
import datetime
import gzip
import json
from pathlib import Path

import pytest

from tests.cli.helpers import GOOD, TEXT, assert_fails, parsed, save

TABLE = f'번호,본문,메모\r\n7,"{TEXT}\n둘째 줄",=1+1\r\n\r\n8,비가 왔다.,-3\r\n9,눈,\r\n'
FIELDS = "--text-field", "본문", "--id-field", "번호"


def rows(name, **options):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def test_a_table_keeps_its_columns_and_runs_no_formula(resolve):
    save("a.csv", TABLE, encoding="cp949")
    assert_fails(resolve("a.csv", *FIELDS), "a.csv:1", "--encoding")
    assert resolve("a.csv", *FIELDS, "--encoding", "cp949", "-o", "b.tsv")[0] == 0
    first, second, _ = rows("b.tsv", delimiter="\t")
    assert list(first)[:4] == ["번호", "본문", "메모", "resolved"]
    assert (first["본문"], first["메모"], second["메모"]) == (f"{TEXT}\n둘째 줄", "'=1+1", "-3")
    assert json.loads(second["clusters"]) == []


@pytest.mark.parametrize(
    ("table", "parts"),
    [
        ("id,body\n1,비\n", ("a.csv:1", "--text-field", "'body'")),
        ("\nid;text\n1;비\n", ("a.csv:2", "separated by ';'")),
        ("id\ttext\n1\t비\n", ("a.csv:1", "--from tsv")),
        ("text,Text\n비,눈\n", ("a.csv:1", "2 columns")),
        ("id,text\n1,비\n2,눈,바람\n", ("a.csv:3", "3 cells")),
        ('id,text\n1,비\n2,"눈\n3,바람\n', ("a.csv:3", "quotation marks")),
    ],
)
def test_a_bad_table_is_named(run, table, parts):
    assert_fails(run("convert", save("a.csv", table), "--to", "jsonl"), *parts)


def test_reading_goes_on_after_a_badly_quoted_row(run):
    table = save("a.csv", 'id,text\n1,비\n2,"안녕" 하고\n3,눈\n4,"바람\n5,해\n')
    _, out, err = run("convert", table, "--to", "text", "--skip-errors")
    assert out == "비\n눈\n" and "a.csv:3" in err[0] and "runs to line 6" in err[1]


def test_json_keeps_each_column_or_says_so(run):
    table = save("a.csv", "본문,text,analysis,x,x\n비,요약,긍정,1,2\n")
    _, out, [warning] = run("convert", table, "--text-field", "본문", "--to", "jsonl")
    assert parsed(out) == [{"id": 1, "text": "비", "x": "1", "x (2)": "2"}]
    assert "`analysis` was left out" in warning and "`text` was left out" in warning


def test_our_columns_are_not_taken_for_the_users(run):
    run("convert", save("a.jsonl", GOOD), "-o", "a.csv")
    _, out, [warning] = run("convert", "a.csv", "--to", "jsonl")
    assert "omitted" not in parsed(out)[0] and "predictions were not read" in warning
    assert_fails(run("convert", "a.csv", "-o", "b.csv.gz"), "gzip", status=2)


@pytest.mark.parametrize("format", ["csv", "label-studio"])
def test_a_header_or_a_comma_survives_resuming(resolve, format):
    command = "a.csv", *FIELDS, "--to", format
    save("a.csv", TABLE, "10,바람,,\r\n")
    assert resolve(*command, "-o", "resumed")[0] == 1
    save("a.csv", TABLE, "10,바람,\r\n")
    assert not any(
        "no finished" in line for line in resolve(*command, "-o", "resumed", "--resume")[2]
    )
    resolve(*command, "-o", "whole")
    assert Path("resumed").read_bytes() == Path("whole").read_bytes()


def test_parquet_keeps_its_types(resolve):
    arrow, parquet = map(pytest.importorskip, ("pyarrow", "pyarrow.parquet"))
    table = arrow.table({"body": [TEXT, None] * 200, "day": [datetime.date(2024, 1, 2)] * 400})
    parquet.write_table(table, "a.parquet")
    assert resolve("a.parquet", "--text-field", "body", "-o", "b.parquet")[0] == 0
    result = parquet.read_table("b.parquet")
    assert result.select(["body", "day"]) == table and result["resolved"][0].as_py()
    assert_fails(resolve("a.parquet", "-o", "b.parquet", "--resume"), "cannot be resumed", status=2)
    assert_fails(resolve(save("c.parquet", "text")), "c.parquet", "not a whole Parquet")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", f"[{GOOD}]"),
        ("a.jsonl.gz", GOOD),
        ("a.CSV.GZ", f" Text \n{TEXT}"),
        ("a.md", TEXT),
        ("a.html", TEXT),
    ],
)
def test_other_files(run, name, content):
    Path(name).write_bytes(
        (gzip.compress if name.lower().endswith("gz") else bytes)(content.encode())
    )
    assert parsed(run("convert", name, "--to", "jsonl")[1])[0]["text"] == TEXT


def test_a_cut_off_gzip_file(run):
    Path("a.jsonl.gz").write_bytes(gzip.compress(GOOD.encode())[:-9])
    assert_fails(run("convert", "a.jsonl.gz", "--to", "jsonl"), "a.jsonl.gz", "gzip")


def test_a_readme_does_not_confuse_a_folder(run):
    Path("in").mkdir()
    save("in/a.txt", TEXT), save("in/README.md", "# 설명")
    assert [fields["id"] for fields in parsed(run("convert", "in", "--to", "jsonl")[1])] == [
        "a.txt"
    ]


def test_overwritten_fields_and_repeated_ids_are_told_once(resolve):
    line = json.dumps({"key": 1, "body": TEXT, "resolved": True}) + "\n"
    _, out, (warning,) = resolve(
        save("a.jsonl", line * 3), "--text-field", "body", "--id-field", "key"
    )
    assert "`resolved` a prediction overwrites: 3" in warning and "earlier one's id: 2" in warning
    assert parsed(out)[0]["body"] == TEXT


def test_edits_are_scored_from_a_prediction_file(run):
    gold = save("gold.jsonl", GOOD)
    assert_fails(run("score", gold, gold, "--rewrites"), "gold.jsonl:1", "`replacements`")
    run("convert", gold, "-o", "edited.jsonl")
    assert json.loads(run("score", gold, "edited.jsonl", "--rewrites", "--json")[1])["edits"] == 1
