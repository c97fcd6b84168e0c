"""An exported archive gives torch's results, without torch, from threads and other processes."""

import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from korcoref_allennlp import Document, InputError, Resolver
from korcoref_allennlp.cli import main
from korcoref_allennlp.runtime.archive import Archive
from korcoref_allennlp.runtime.weights import in_forms, packed
from tests import tiny
from tests.test_resolver import AWKWARD, GOLD, assert_same

LONG = Document("\n".join(document.text for document in GOLD) * 6)
DOCUMENTS = [*GOLD, *AWKWARD, LONG, Document("!"), Document("")]


def both(archive, **options):
    return (Resolver.load(archive, runtime=name, **options) for name in ("onnx", "torch"))


def assert_all_same(found, expected):
    assert_same(found, expected)
    assert [o[:4] for o in found.omitted or ()] == [o[:4] for o in expected.omitted or ()]
    assert found.resolved == expected.resolved


def test_both_back_ends_agree(exported):
    onnx, torch = both(exported, sentence_scores=True)
    assert (Resolver.load(exported).runtime, torch.runtime) == ("onnx", "torch")
    for found, expected in zip(onnx.stream(DOCUMENTS), torch.stream(DOCUMENTS), strict=True):
        assert_all_same(found, expected)
        nones = [[row.none for row in side.sentence_scores] for side in (found, expected)]
        assert nones[0] == pytest.approx(nones[1], abs=1e-4)


def test_both_link_given_mentions(exported):
    onnx, torch = both(exported, given_mentions=True)
    for gold in GOLD:
        assert_all_same(onnx(gold), torch(gold))
        assert {m[:2] for m in onnx(gold).mentions} == {m[:2] for m in gold.mentions}


@pytest.mark.parametrize(
    ("name", "kind", "settings"),
    [
        ("paper_korbert", "korbert", ""),
        ("paper_koelectra", "electra", "model+: {join_score: true}"),
        ("paper_mbert", "bert", "sentence_module:: false, features:: ['word']"),
        ("cpu", "xlm-roberta", "window:: 32, model+: {scorer+: {type: 'korcoref_concat2'}}"),
    ],
)
def test_other_pointer_models_export(tmp_path, name, kind, settings):
    folder = tmp_path / "encoder"
    folder.mkdir()
    config = tiny.config(name, tiny.build_encoder(folder, kind), settings, KORBERT=str(folder))
    trained, output = tiny.train(config, tmp_path / "run"), tmp_path / "out.tar.gz"
    assert main(["export", str(trained.parent), "-o", str(output)]) == 0
    assert_same(*(resolver(GOLD[0]) for resolver in both(output)))
    assert b"MultiHeadAttention" in Archive.read(output).files["onnx/encoder.int8.onnx"]


def test_a_detector_stays_on_torch(tmp_path, encoder, capsys):
    trained = tiny.train(tiny.config("detector_published", encoder), tmp_path)
    assert main(["export", str(trained), "-o", str(tmp_path / "out")]) == 1
    assert "stays on torch" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_wrong_graph_is_not_written(modern, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(
        "korcoref_allennlp.runtime.onnx_network.in_forms",
        lambda *wanted: (2 * array for array in in_forms(*wanted)),
    )
    assert main(["export", str(modern), "-o", str(tmp_path / "out")]) == 1
    assert "differ from torch" in capsys.readouterr().err


def test_int8_depends_on_no_neighbour_and_no_thread(exported):
    one, many = (Resolver.load(exported, precision="int8", threads=n) for n in (1, 3))
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(one, DOCUMENTS))
    for found, expected in zip(many.stream(DOCUMENTS), alone, strict=True):
        assert found.mentions == expected.mentions


def test_int8_weights_cannot_saturate_without_vnni():
    weights = packed({"w": np.random.default_rng(0).normal(size=(400, 400)).astype(np.float32)})
    integers, scales, exact = in_forms(weights, ["w:integers", "w:scales", "w:transposed"])
    assert 2 * 255 * int(np.abs(integers).max()) < 2**15
    assert integers * scales == pytest.approx(exact, abs=0.05)


def _predict(resolver, results):
    results.put(next(resolver.stream(GOLD)).mentions)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("runtime", "method"), [("onnx", "fork"), ("onnx", "spawn"), ("torch", "fork")]
)
def test_a_child_predicts_after_its_parent(exported, runtime, method):
    import torch

    before, context = torch.get_num_threads(), multiprocessing.get_context(method)
    resolver, results = Resolver.load(exported, runtime=runtime, threads=2), context.Queue()
    expected = next(resolver.stream([*GOLD, LONG])).mentions
    child = context.Process(target=_predict, args=(resolver, results), daemon=True)
    child.start()
    torch.set_num_threads(before)
    assert [m[:5] for m in results.get(timeout=120)] == [m[:5] for m in expected]


@pytest.mark.slow
def test_nothing_heavy_is_imported(exported, modern, tmp_path):
    def run(archive):
        blocked = "import sys; sys.modules.update(torch=None, allennlp=None, scipy=None, onnx=None)"
        code = f"{blocked}; from korcoref_allennlp.cli import main; sys.exit(main())"
        command = [sys.executable, "-c", code, "resolve", tiny.TRAIN, "--model", archive]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    assert json.loads(run(exported).stdout.splitlines()[0])["clusters"]
    refused = run(modern)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "korcoref export" in refused.stderr and "pip install" in refused.stderr


def test_an_archive_holds_one_copy_of_its_weights(exported):
    files = Archive.read(exported).files
    assert [name for name in files if name.startswith("weights")] == ["weights.safetensors"]
    assert not any(b"site-packages" in files[name] for name in files if name.endswith(".onnx"))


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (False, {"runtime": "onnx"}, "korcoref export"),
        (False, {"precision": "int8"}, "korcoref export"),
        (True, {"runtime": "torch", "precision": "int8"}, "int8 needs the ONNX runtime"),
        (True, {"runtime": "onnx", "device": "cuda"}, "run on the CPU"),
        (True, {"runtime": "jax"}, "not one of"),
        (True, {"threads": 0}, "1 or more"),
    ],
)
def test_impossible_options_are_named(modern, exported, graph, options, message):
    with pytest.raises(InputError, match=message):
        Resolver.load(exported if graph else modern, **options)
