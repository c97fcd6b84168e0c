"""An archive is input: a bad one gets one line, and none runs code or writes elsewhere."""

import errno
import gzip
import io
import json
import sys
import tarfile
from pathlib import Path

import pytest
import torch

from korcoref_allennlp import Resolver
from korcoref_allennlp.cli import main
from korcoref_allennlp.runtime.archive import MAX_BYTES, RELEASE, Archive
from tests import tiny


@pytest.fixture
def refusal(tmp_path, capsys, monkeypatch):
    """The one line that `resolve` prints for an archive with these bytes or these files."""
    monkeypatch.chdir(tmp_path)

    def refusal(content):
        path = tmp_path / "bad.tar.gz"
        path.write_bytes(content) if isinstance(content, bytes) else Archive("", content).write(
            path
        )
        capsys.readouterr()
        assert main(["resolve", str(tiny.TRAIN), "--model", str(path)]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert str(path) in line
        return line

    return refusal


@pytest.fixture
def files(archive):
    return Archive.read(archive).files


def configured(files, change):
    config = json.loads(files["config.json"])
    change(config)
    return {**files, "config.json": json.dumps(config).encode()}


def header(name, **fields):
    member = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(member, field, value)
    return gzip.compress(member.tobuf(tarfile.GNU_FORMAT) + bytes(1024))


@pytest.mark.parametrize("share", [0.001, 0.5, 0.99999])
def test_a_cut_off_file(refusal, archive, share):
    content = archive.read_bytes()
    assert "cut off" in refusal(content[: int(share * len(content))])


@pytest.mark.parametrize("share", [0.01, 0.5, 0.99])
def test_a_flipped_bit(refusal, exported, share):
    content = bytearray(exported.read_bytes())
    content[int(share * len(content))] ^= 4
    assert "damaged" in refusal(bytes(content))


def test_missing_or_wrong_weights(refusal, files):
    assert "damaged" in refusal({**files, "weights.th": files["weights.th"][:999]})
    del files["weights.th"]
    assert "no weights" in refusal(files)


def test_a_missing_graph(refusal, exported):
    files = Archive.read(exported).files
    assert "lacks onnx/" in refusal({k: v for k, v in files.items() if "point" not in k})


@pytest.mark.parametrize("kind", ["simple_tagger", "bidaf"])
def test_some_other_model(refusal, files, kind):
    other = configured(files, lambda config: config["model"].update(type=kind))
    assert f"no korcoref model, but a '{kind}'" in refusal(other)


def test_a_full_temporary_folder(refusal, archive, monkeypatch):
    write = Path.write_bytes

    def full(path, content):
        if path.name == "weights.th":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", full)
    assert "No space left" in refusal(archive.read_bytes())


@pytest.mark.parametrize("newer", [{"format": 99}, {"features": 99}])
def test_a_newer_release_is_named(refusal, files, newer):
    record = json.loads(files[RELEASE]) | newer | {"release": "7.1.0"}
    assert "needs korcoref 7.1.0" in refusal({**files, RELEASE: json.dumps(record).encode()})


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.XHDTYPE])
def test_a_huge_member_is_refused_from_its_header(refusal, kind):
    assert "more than 4 GB" in refusal(header("weights.th", size=MAX_BYTES + 1, type=kind))


@pytest.mark.parametrize(
    "content",
    [
        header("../x"),
        header("a/../../x"),
        header("..\\x"),
        header("/x"),
        header("x", type=tarfile.SYMTYPE, linkname=".."),
        header("x", type=tarfile.LNKTYPE, linkname="y"),
    ],
    ids=["parent", "through a folder", "backslash", "absolute", "symbolic link", "hard link"],
)
def test_a_member_cannot_lead_outside(refusal, content):
    assert "not a plain file inside" in refusal(content)


class _Touches:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


@pytest.mark.parametrize("zipped", [True, False])
def test_weights_are_not_run(refusal, files, zipped):
    weights = io.BytesIO()
    torch.save({"w": _Touches()}, weights, _use_new_zipfile_serialization=zipped)
    assert "other than tensors" in refusal({**files, "weights.th": weights.getvalue()})
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda config: config["model"].update(type="planted.Model"),
        lambda config: config["model"].update(decoder="planted.Model"),
        lambda config: config["model"].update(decoder={"type": "os.mkdir", "path": "ran"}),
        lambda config: config["model"].update(decoder={"_pretrained": {"archive_file": "x"}}),
        lambda config: config["validation_dataset_reader"].update(analyzer={"type": "planted.A"}),
    ],
)
def test_a_config_names_no_code(refusal, files, change, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("open('ran', 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    assert "code" in refusal(configured(files, change))
    assert "planted" not in sys.modules and not Path("ran").exists()


def test_a_config_is_not_jsonnet(refusal, files):
    assert "not JSON" in refusal({**files, "config.json": b"{a: importstr 'x'}"})


def test_a_class_that_the_caller_imported_may_be_named(files, tmp_path):
    name = "korcoref_allennlp.modules.bisru.BiSru"
    named = configured(files, lambda config: config["model"]["decoder"].update(type=name))
    Archive("", named).write(tmp_path / "named.tar.gz")
    assert Resolver.load(tmp_path / "named.tar.gz")("민준이 왔다.").annotated


def test_allennlp_opens_an_exported_archive(exported):
    from allennlp.predictors import Predictor

    text = "한서우 대표가 3일 왔다. 한 대표는 이날 웃었다."
    found = Predictor.from_path(exported, import_plugins=False).predict_json({"text": text})
    assert found["resolved"] == Resolver.load(exported)(text).resolved != text
