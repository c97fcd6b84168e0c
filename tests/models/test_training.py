"""Every shipped recipe trains, saves, loads and predicts."""

import json
import shutil
import socket
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import torch

from korcoref_allennlp import InputError, Resolver, formats
from tests import tiny

TEXT = "민준이 왔다. 그는 웃었다."


def stored(archive, name):
    with tarfile.open(archive) as files:
        return files.extractfile(name).read()


def weights(archive):
    return Resolver.load(archive, runtime="torch")._pipeline.network.model.state_dict()


def metrics(archive):
    return json.loads(archive.with_name("metrics.json").read_text())


def test_the_papers_config_has_the_settings_of_section_4_3():
    config = tiny.evaluate_jsonnet("import 'paper_koelectra.jsonnet'")
    model, optimizer = config["model"], config["trainer"]["optimizer"]
    embedders = model["embedder"]["token_embedders"]
    assert (model["decoder"]["hidden_dim"], model["decoder"]["num_layers"]) == (400, 2)
    assert (model["scorer"]["hidden_dim"], model["loss_weights"]) == (50, [9, 1, 1])
    assert (embedders["word"]["embedding_dim"], embedders["subwords"]["window"]) == (100, 440)
    assert (optimizer["lr"], optimizer["weight_decay"], model["dropout"]) == (5e-5, 0.01, 0.1)
    assert config["trainer"]["num_epochs"] == 70
    assert config["data_loader"]["batch_sampler"]["batch_size"] == 10
    assert not {"additions", "residual", "all_antecedents", "point_everywhere"} & model.keys()


def test_the_published_model_fits_its_training_documents(encoder, tmp_path):
    """Every token competes in its pointers, so it predicts nothing at first."""
    settings = f"""corpus:: {{train: {json.dumps(str(tiny.DEV))}, dev: self.train}}, epochs:: 80,
        lr:: 1e-2, encoder_lr:: 1e-2, dropout:: 0, batch_size:: 1,
        trainer+: {{checkpointer: null, learning_rate_scheduler+: {{warmup_steps: 5}}}}"""
    config = tiny.config("paper_cpu", encoder, settings)
    assert (
        not {"additions", "residual", "all_antecedents", "point_everywhere"}
        & config["model"].keys()
    )
    assert metrics(tiny.train(config, tmp_path))["best_validation_conll"] > 0.95


@pytest.mark.parametrize(
    ("name", "corpus", "pairs", "epochs"),
    [
        ("cpu", "korcoref.corpus('wiki')", True, 5),
        ("cpu", "korcoref.corpus('fiction')", False, 2),
        ("cpu", "{train: 'mine.jsonl', dev: 'mine.jsonl'}", True, 5),
        ("baseline_simple_coref", "korcoref.corpus('wiki')", False, 10),
        ("baseline_simple_coref_augmented", "korcoref.corpus('fiction')", True, 2),
    ],
)
def test_which_configs_train_on_sentence_pairs(name, corpus, pairs, epochs):
    config = tiny.evaluate_jsonnet(f"(import '{name}.jsonnet') {{corpus:: {corpus}}}")
    assert config["dataset_reader"]["corpus"].get("two_sentences", False) == pairs
    assert "corpus" not in config["validation_dataset_reader"]
    assert config["trainer"]["num_epochs"] == epochs


def test_settings_reach_every_part_that_needs_them():
    config = tiny.evaluate_jsonnet("""korcoref.default {
        reader_options+:: {corpus: {dtype: 'news'}}, encoder_options+:: {max_pieces: 9000}}""")
    training, validation = config["dataset_reader"], config["validation_dataset_reader"]
    assert training["corpus"] == {"dtype": "news", "hide_dtype": 0.2}
    assert validation["corpus"] == {"dtype": "news"}
    assert training["subwords"]["max_pieces"] == 9000


@pytest.mark.parametrize("named", ["", "type: 'korcoref',"])
def test_a_models_metric_may_name_its_type(encoder, tmp_path, named):
    config = tiny.config("default", encoder, f"model+: {{metric: {{{named} match: 'exact'}}}}")
    model = Resolver.load(tiny.train(config, tmp_path))._pipeline.network.model
    assert model._metric._scorer.match == "exact"


@pytest.mark.parametrize(
    ("name", "kind", "settings"),
    [
        ("paper_korbert", "korbert", ""),
        ("paper_koelectra", "electra", "model+: {join_score: true}"),
        ("paper_mbert", "bert", "sentence_module:: false, features:: ['word']"),
        ("cpu", "xlm-roberta", "window:: 32"),
        ("detector_cpu", "bert", ""),
    ],
)
def test_an_archive_predicts_without_its_encoder_or_a_network(
    tmp_path, monkeypatch, name, kind, settings
):
    folder = tmp_path / "encoder"
    folder.mkdir()
    config = tiny.config(name, tiny.build_encoder(folder, kind), settings, KORBERT=str(folder))
    trained = tiny.train(config, tmp_path / "run")
    assert 0 < metrics(trained)["training_loss"] < 100
    expected = Resolver.load(trained.parent)(TEXT, "wiki")
    moved = shutil.move(trained, tmp_path)
    shutil.rmtree(folder)
    shutil.rmtree(tmp_path / "run")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("used the network"))
    assert Resolver.load(moved)(TEXT, "wiki") == expected


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "criterion:: 'Md0', scorer:: 'concat', optimizer:: 'rmsprop', all_morphemes:: false",
        "criterion:: 'Md1', activations:: ['sigmoid', 'relu']",
    ],
)
def test_the_published_detector_trains(tmp_path, encoder, settings):
    config = tiny.config("detector_published", encoder, f"epochs:: 2, {settings}")
    archive = tiny.train(config, tmp_path)
    first = json.loads((tmp_path / "metrics_epoch_0.json").read_text())
    assert metrics(archive)["training_loss"] < first["training_loss"]
    assert Resolver.load(archive)(TEXT).clusters == ()


def test_the_detector_reads_pretrained_vectors_and_is_fine_tuned(tmp_path, encoder):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("그/NP 0.5 -0.25\n드문말/NNG 1 2\n", "utf-8")
    settings = f"embedding_dim:: 2, pretrained_file:: {json.dumps(str(vectors))}"
    first = tiny.train(tiny.config("detector_published", encoder, settings), tmp_path / "first")
    vectors.unlink()
    frozen = "embedding_dim:: 2, trainer+: {optimizer+: {lr: 0}}"
    config = tiny.config("detector_finetune", encoder, frozen, KORCOREF_ARCHIVE=str(first))
    second = tiny.train(config, tmp_path / "second")
    expected = weights(first)
    shutil.rmtree(first.parent)
    assert [1, 2] in expected["embedder.token_embedder_tokens.weight"].tolist()
    torch.testing.assert_close(weights(second), expected)


def test_the_detector_learns_several_starts_for_one_head_in_english(tmp_path, encoder):
    corpus = tmp_path / "english.brackets"
    corpus.write_text("\t[actor [Ann]] met [Bob] .\n\t[Bob] saw [actor [Ann]] .\n")
    settings = f"""
        corpus:: {{train: {json.dumps(str(corpus))}, dev: self.train}}, epochs:: 30, dropout:: 0,
        dataset_reader+: {{analyzer: {{type: 'korcoref_words'}}}}, vocabulary: {{}},
        model+: {{several_starts: true, point_everywhere: false}},
        trainer+: {{optimizer: {{type: 'adam', lr: 0.003}}, patience: null,
                    learning_rate_scheduler: null}}"""
    archive = tiny.train(tiny.config("detector_published", encoder, settings), tmp_path / "run")
    found = Resolver.load(archive)("actor Ann met Bob .")
    assert [mention.text for mention in found.mentions] == ["actor Ann", "Ann", "Bob"]


def test_without_taggers_the_input_must_bring_its_analysis(tmp_path, encoder):
    document = {"text": TEXT, "clusters": [], "analysis": {"named_entities": [[0, 2, "PS"]]}}
    corpus = tmp_path / "own.jsonl"
    corpus.write_text(json.dumps(document))
    settings = f"""corpus:: {{train: {json.dumps(str(corpus))}, dev: self.train}},
        features:: ['ner'], reader_options+:: {{entity_tagger: null}}"""
    resolver = Resolver.load(tiny.train(tiny.config("default", encoder, settings), tmp_path / "a"))
    assert resolver(next(formats.read(corpus))).annotated
    with pytest.raises(InputError, match="uses the ner feature"):
        resolver(TEXT)


def test_a_student_learns_from_a_teacher_that_it_then_does_without(tmp_path, encoder, archive):
    teacher = shutil.copy(archive, tmp_path)
    config = tiny.config("distilled", encoder, KORCOREF_TEACHERS=f"{teacher},{teacher}")
    student = tiny.train(config, tmp_path / "student")
    plain = tiny.train(tiny.config("cpu", encoder), tmp_path / "plain")
    Path(teacher).unlink()
    assert metrics(student)["training_loss"] != metrics(plain)["training_loss"]
    assert Resolver.load(student)(TEXT).annotated


def test_a_packed_archive_is_smaller_and_keeps_its_weights(tmp_path, archive, monkeypatch):
    from korcoref_allennlp.training import packing

    monkeypatch.setattr("korcoref_allennlp.runtime.weights.SMALLEST_PACKED", 1000)
    packed = tmp_path / "packed.tar.gz"
    packing.pack(archive, packed)
    assert len(stored(packed, "weights.safetensors")) < len(stored(archive, "weights.th")) / 2
    torch.testing.assert_close(weights(packed), weights(archive), atol=0.02, rtol=0)


def test_training_recovers_from_a_checkpoint(tmp_path, encoder, monkeypatch):
    from allennlp.training import GradientDescentTrainer

    config = tiny.config("default", encoder, "epochs:: 2")
    batch_outputs, steps = GradientDescentTrainer.batch_outputs, []

    def interrupted_once(trainer, batch, for_training):
        if for_training:
            steps.append(trainer._epochs_completed)
            if steps == [0, 0, 0, 1]:
                raise KeyboardInterrupt
        return batch_outputs(trainer, batch, for_training)

    monkeypatch.setattr(GradientDescentTrainer, "batch_outputs", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        tiny.train(json.loads(json.dumps(config)), tmp_path)
    assert metrics(tiny.train(config, tmp_path, recover=True))["epoch"] == 1
    assert steps[4:] == [1, 1, 1]


def allennlp(folder, *arguments):
    command = [Path(sys.executable).with_name("allennlp"), *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]


@pytest.mark.slow
def test_two_processes_score_five_documents_as_one_does(tmp_path, encoder, archive):
    """Through `allennlp train --include-package`, with the weights held still."""
    corpus = tmp_path / "five.jsonl"
    corpus.write_text("".join(tiny.TRAIN.read_text("utf-8").splitlines(True)[:5]), "utf-8")
    source = json.dumps(str(archive))
    settings = f"""corpus:: {{train: 'five.jsonl', dev: 'five.jsonl'}}, batch_size:: 1,
        lr:: 0, encoder_lr:: 0, vocabulary: {{type: 'from_files', directory: {source}}},
        model+: {{initial_weights: {source}}}, distributed: {{cuda_devices: [-1, -1]}}"""
    (tmp_path / "two.json").write_text(json.dumps(tiny.config("default", encoder, settings)))
    allennlp(tmp_path, "train", "two.json", "-s", "run", "--include-package", "korcoref_allennlp")

    # And through a plugins file.
    (tmp_path / ".allennlp_plugins").write_text("korcoref_allennlp.plugin\n")
    allennlp(tmp_path, "evaluate", "run/model.tar.gz", corpus.name, "--output-file", "one.json")

    one = json.loads((tmp_path / "one.json").read_text())
    two = metrics(tmp_path / "run" / "model.tar.gz")
    assert one.pop("loss") > 0 < one["conll"]
    assert {name: two[f"validation_{name}"] for name in one} == pytest.approx(one)


@pytest.mark.parametrize("ranks", [2, 4])
def test_shards_are_even_and_hold_each_document_once(ranks):
    from allennlp.data.dataset_readers.dataset_reader import DistributedInfo

    from korcoref_allennlp.data.reader import PointerReader

    shards = []
    for rank in range(ranks):
        reader = PointerReader()
        reader._set_distributed_info(DistributedInfo(ranks, rank))
        shards.append(list(reader.read(str(tiny.TRAIN))))
    assert len(set(map(len, shards))) == 1
    read = [i["source"].metadata.id for shard in shards for i in shard if i["weight"].tensor]
    assert sorted(read) == sorted(document.id for document in formats.read(tiny.TRAIN))


def test_fine_tuning_starts_from_an_archive_and_learns_a_new_dtype(tmp_path, encoder):
    first = tiny.train(tiny.config("cpu", encoder), tmp_path / "first")
    corpus = tmp_path / "law.brackets"
    corpus.write_text("law\t[원고|1]가 왔다. [그|1]는 앉았다.\n", "utf-8")
    settings = f"corpus:: {{train: {json.dumps(str(corpus))}, dev: self.train}}, lr:: 0"
    config = tiny.config("finetune", encoder, settings, KORCOREF_ARCHIVE=str(first))
    second = tiny.train(config, tmp_path / "second")
    name = "start_scorer._source.weight"
    torch.testing.assert_close(weights(second)[name], weights(first)[name])
    assert Resolver.load(second)(TEXT, "law").annotated
