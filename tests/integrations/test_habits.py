"""What users of AllenNLP and LangChain expect, and the manual's page on correcting the model."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from korcoref_allennlp import Resolver, formats
from tests import tiny
from tests.data.test_reader import reader
from tests.models.test_training import allennlp

TEXT = "한서우 대표가 3일 왔다. 한 대표는 이날 웃었다. 곧 떠났다."


@pytest.mark.slow
def test_a_program_for_allennlp_models_needs_only_the_path(exported, tmp_path):
    code = f"""
import json
from allennlp.predictors.predictor import Predictor
predictor, text = Predictor.from_path({str(exported)!r}), {TEXT!r}
results = predictor.predict(document=text), predictor.predict_tokenized(text.split())
print(json.dumps([*results, predictor.coref_resolved(text)]))"""
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)
    by_token, by_word, resolved = json.loads(output.splitlines()[-1])
    assert [by_token["document"][a : b + 1] for a, b in by_token["clusters"][0]] == [
        ["한서우", "대표"],
        ["한", "대표"],
    ]
    assert (by_word["document"], by_word["clusters"]) == (
        TEXT.split(),
        [[[0, 1], [4, 5]], [[2, 2], [6, 6]]],
    )
    assert "한서우 대표는 3일 웃었다" in resolved


@pytest.mark.slow
def test_predict_reads_unlabelled_files_and_evaluate_writes_predictions(exported, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    allennlp(tmp_path, "predict", exported, "a.txt", "--use-dataset-reader", "--output-file", "a")
    assert json.loads((tmp_path / "a").read_text("utf-8"))["omitted"]
    allennlp(tmp_path, "evaluate", exported, tiny.DEV, "--predictions-output-file", "b")
    batches = map(json.loads, (tmp_path / "b").read_text("utf-8").splitlines())
    texts = {document["text"] for batch in batches for document in batch["document"]}
    assert texts == {document.text for document in formats.read(tiny.DEV)}


@pytest.mark.slow
def test_a_data_loader_spawns():
    from allennlp.data.data_loaders import MultiProcessDataLoader

    options = {"batch_size": 2, "num_workers": 1, "start_method": "spawn"}
    assert (
        len(list(MultiProcessDataLoader(reader(), str(tiny.TRAIN), **options).iter_instances()))
        == 9
    )


def test_mixed_precision_trains(modern):
    network = Resolver.load(modern)._pipeline.network
    batch = next(formats.read(tiny.TRAIN))
    tensors = network.tensors(
        list(network.preparation.passages(network.preparation.analysed(batch)))
    )
    with torch.autocast("cpu", dtype=torch.bfloat16):
        scores = network.model(**tensors)["antecedent_log_probs"]
    scores[..., 0].sum().backward()
    assert scores.dtype == torch.float32 and scores.isfinite().all()


def test_the_recurrence_for_a_gpu_equals_the_fused_one():
    from korcoref_allennlp.modules.recurrence import Recurrence, stepwise

    generator = torch.Generator().manual_seed(0)
    shapes = (5, 2, 2, 3), (5, 2, 2, 3), (2, 3)
    inputs = [torch.randn(shape, generator=generator, requires_grad=True) for shape in shapes]
    cells = [run(*inputs) for run in (stepwise, Recurrence.apply)]
    torch.testing.assert_close(*cells)
    torch.testing.assert_close(*(torch.autograd.grad(c.square().sum(), inputs) for c in cells))


def test_a_window_must_fit_the_usable_positions(tmp_path):
    from allennlp.common.checks import ConfigurationError

    from korcoref_allennlp.modules.transformer import WindowedTransformer

    with pytest.raises(ConfigurationError, match="at most 512"):
        WindowedTransformer(tiny.build_encoder(tmp_path, "xlm-roberta"), window=513)


def test_korberts_own_config_file(tmp_path):
    from korcoref_allennlp.modules.transformer import WindowedTransformer

    tiny.build_encoder(tmp_path, "korbert")
    (tmp_path / "config.json").rename(tmp_path / "bert_config.json")
    assert WindowedTransformer(str(tmp_path)).get_output_dim() == tiny.DIM


@pytest.mark.parametrize("name", ["epoch", "batchsize", "Dropout", "learning_rate", "featrues"])
def test_a_misspelled_setting_is_an_error(name):
    with pytest.raises(RuntimeError, match=f"there is no setting {name}"):
        tiny.evaluate_jsonnet(f"korcoref.default {{ {name}:: 1, my_folder:: 'a' }}")


def test_langchain_chunks_keep_their_metadata(exported):
    documents = pytest.importorskip("langchain_core.documents")
    from korcoref_allennlp.integrations.langchain import CoreferenceTransformer

    transformer = CoreferenceTransformer(
        lambda text: text.split(". "), archive=exported, rewrite="all"
    )
    assert isinstance(transformer, documents.BaseDocumentTransformer)
    last = transformer.transform_documents([documents.Document(TEXT, metadata={"page": 3})])[-1]
    assert last.page_content == "한서우 대표는 곧 떠났다."
    assert (last.metadata["page"], last.metadata["korcoref_entities"]) == (3, ["한서우 대표"])
    assert TEXT[last.metadata["korcoref_start"] :] == "곧 떠났다."


def test_langchain_takes_a_sliding_window(exported):
    documents = pytest.importorskip("langchain_core.documents")
    from korcoref_allennlp.integrations.langchain import CoreferenceTransformer

    starts = range(0, len(TEXT), 7)
    transformer = CoreferenceTransformer(
        lambda text: [text[i : i + 14] for i in starts], archive=exported, rewrite="none"
    )
    chunks = transformer.transform_documents([documents.Document(TEXT)])
    assert [chunk.metadata["korcoref_start"] for chunk in chunks] == list(starts)


@pytest.mark.slow
def test_the_page_on_correcting_the_model(tmp_path, exported, encoder):
    """The model's base encoder is out of reach, as it is offline."""
    page = (tiny.ROOT / "docs/correcting.md").read_text("utf-8")
    first, *rest = re.findall(r"^```sh\n(.*?)^```", page, re.S | re.M)
    shutil.copy(exported, tmp_path / "start.tar.gz")
    lines = ["id,text", *(f"{n},{TEXT}" for n in range(3))]
    (tmp_path / "articles.csv").write_text("\n".join(lines), "utf-8")

    def run(script):
        script = re.sub(
            "korcoref (resolve|finetune) (?!.*--model)", r"\g<0>--model start.tar.gz ", script
        )
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        hidden = shutil.move(encoder, f"{encoder}-hidden")
        try:
            return subprocess.check_output(
                ["bash", "-ec", script], cwd=tmp_path, env={**os.environ, "PATH": path}
            )
        finally:
            shutil.move(hidden, encoder)

    run(first)
    tasks = json.loads((tmp_path / "tasks.json").read_text("utf-8"))
    accepted = [{"data": task["data"], "annotations": task["predictions"]} for task in tasks]
    for name in ("train.json", "dev.json"):
        (tmp_path / name).write_text(json.dumps(accepted))
    output = run("".join(rest)).decode()
    assert "before: CoNLL F1 100.0" in output and "after: CoNLL F1" in output
    assert Resolver.load(tmp_path / "mine.tar.gz").runtime == "onnx"
