import json
import logging
import secrets
import shutil
import socket
from importlib.util import find_spec

import pytest

from korcoref_allennlp import formats
from korcoref_allennlp.cli import main
from korcoref_allennlp.integrations import ray_cluster, ray_data
from tests import tiny

needs_ray = pytest.mark.skipif(find_spec("ray") is None, reason="Ray is not installed")
LOADED = "A worker loaded the model."


@pytest.fixture(scope="module", autouse=True)
def own_token():
    """Otherwise Ray would save one in the home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        yield


@pytest.fixture
def resolve(archive, capsys, caplog, tmp_path, monkeypatch):
    """Resolves 36 documents and two bad ones, in 19 batches and several windows."""
    monkeypatch.setattr("korcoref_allennlp.resolver.BATCH_DOCUMENTS", 2)
    monkeypatch.setattr(ray_data, "BATCHES_PER_WORKER", 4)
    caplog.set_level(logging.INFO, ray_data.logger.name)
    fixtures = list(formats.read(tiny.TRAIN)) * 4
    lines = [json.dumps({"text": d.text, "dtype": d.dtype}) for d in fixtures]
    lines[4:4] = ['{"text": "봄이 왔다.", "dtype": "poem"}', "{"]
    # A slow one, late in the second window.
    lines[16] = json.dumps({"text": f"{fixtures[0].text}\n" * 300, "dtype": "wiki"})
    source = tmp_path / "in.jsonl"
    source.write_text("\n".join(lines), "utf-8")

    def resolve(*options, model=archive):
        capsys.readouterr()
        status = main(["resolve", str(source), "--model", str(model), *options])
        out, err = capsys.readouterr()
        # Another number of threads may move a score in its last digits.
        documents = [json.loads(line) for line in out.splitlines()]
        scores = [mention.pop("score") for d in documents for mention in d["mentions"]]
        ours = sorted(line for line in err.splitlines() if line.startswith("korcoref:"))
        return (status, documents, ours), scores

    return resolve


def assert_same(on_ray, plain):
    assert on_ray[0] == plain[0]
    assert on_ray[1] == pytest.approx(plain[1], abs=1e-4)


@needs_ray
@pytest.mark.slow
def test_local_ray_stops_at_a_bad_document(resolve, monkeypatch):
    monkeypatch.setenv("RAY_OVERRIDE_RESOURCES", '{"CPU": 1}')
    plain = resolve()
    assert plain[0][0] == 1 and len(plain[0][1]) == 4
    assert_same(resolve("--ray"), plain)
    monkeypatch.setattr(ray_data, "_WORKER_BYTES", 10**15)
    (status, _, [line]), _ = resolve("--ray")
    assert status == 1 and "no Ray node has a CPU and" in line


@needs_ray
@pytest.mark.slow
def test_losing_a_node_loses_and_repeats_nothing(resolve, archive, caplog, tmp_path, monkeypatch):
    plain = resolve("--skip-errors")
    assert [document["id"] for document in plain[0][1]] == [1, 2, 3, 4, *range(7, 39)]
    model, write = shutil.copy(archive, tmp_path / "copy.tar.gz"), formats.write

    with ray_cluster.this_machine_only():
        from ray.cluster_utils import Cluster

        # The head has no CPU, so the node that is lost has all the work.
        cluster = Cluster(shutdown_at_exit=False)
        try:
            cluster.add_node(num_cpus=0, include_dashboard=False)
            worker = cluster.add_node(num_cpus=1)

            def losing(documents):
                for document in documents:
                    if document.id == 11:  # the second window's first, with the slow one still out
                        model.unlink()
                        cluster.remove_node(worker, allow_graceful=False)
                        cluster.add_node(num_cpus=1)
                    yield document

            monkeypatch.setattr(formats, "write", lambda d, *rest: write(losing(d), *rest))
            on_ray = resolve("--skip-errors", "--ray", cluster.address, model=model)
        finally:
            cluster.shutdown()
    assert_same(on_ray, plain)
    assert caplog.messages.count(LOADED) == 2


@needs_ray
def test_wrong_addresses(resolve):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{silent.getsockname()[1]}"
        for address, cause in [(closed, "no Ray cluster answers"), ("ray://head:1", "HOST:PORT")]:
            (status, _, [line]), _ = resolve("--ray", address)
            assert status == 1 and cause in line


def test_without_ray(resolve, monkeypatch):
    monkeypatch.setattr(ray_cluster, "find_spec", lambda name: None)
    (status, _, [line]), _ = resolve("--ray")
    assert status == 1 and 'pip install "ray[data]"' in line
