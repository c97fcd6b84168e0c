"""Each row of docs/architecture.md imports only from the rows below it."""

import ast

import pytest

from tests import tiny

PACKAGE = tiny.ROOT / "korcoref_allennlp"
ROWS = [
    {"document", "compat"},
    {"formats", "analysis", "scoring", "decoding", "rewriting", "rules", "view"},
    {"data", "modules", "metrics"},
    {"predictors", "models"},
    {"plugin"},
    {"cli", "resolver", "integrations", "__init__"},
]
ROW = {place: number for number, row in enumerate(ROWS) for place in row}
# A notebook asks the document itself for its picture.
ALLOWED = {("document", "view")}
FILES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse((PACKAGE / path).read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize("path", FILES, ids=str)
def test_imports_go_down(path):
    place = path.parts[0].removesuffix(".py")
    for top, *rest in imports(path):
        if top == "korcoref_allennlp" and rest and (place, rest[0]) not in ALLOWED:
            assert ROW.get(rest[0], ROW["__init__"]) <= ROW[place], rest
        if ROW[place] < ROW["data"] and place != "compat":
            assert top not in ("torch", "allennlp", "transformers")
