import pytest

from korcoref_allennlp import Resolver
from korcoref_allennlp.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder. Gives its status, its output and its lines of messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as error:
            status = error.code
        out, err = capsys.readouterr()
        return status, out, err.splitlines()

    return run


@pytest.fixture
def resolve(run, archive, resolver, monkeypatch):
    """`resolve` with the loaded model, in batches of two."""
    monkeypatch.setattr(Resolver, "load", lambda *_, **__: resolver)
    monkeypatch.setattr("korcoref_allennlp.resolver.BATCH_DOCUMENTS", 2)
    return lambda *arguments: run("resolve", "--model", archive, *arguments)
