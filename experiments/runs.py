"""Trains a row and predicts with it. Whatever is finished on disk is not done again."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from time import process_time
from typing import Any

import _jsonnet
from filelock import FileLock

from experiments.tables import Row
from experiments.tuning import best_threshold, linker
from korcoref_allennlp import Document, Resolver, formats
from korcoref_allennlp.formats.jsonl import stored_edits
from korcoref_allennlp.scoring import pair_documents
from korcoref_allennlp.scoring.edits import EditScorer

CONFIGS = Path(__file__).parent.parent / "training_configs"
_THRESHOLD = "link_threshold.txt"


def _evaluate(snippet: str, variables: dict[str, str]) -> Any:
    source = f"local korcoref = import 'korcoref.libsonnet'; {snippet}"
    return json.loads(_jsonnet.evaluate_snippet(str(CONFIGS / "row"), source, ext_vars=variables))


def _train(config: dict[str, Any], run: Path) -> None:
    import_module("korcoref_allennlp.plugin")
    import_module("experiments.time_limit")
    from korcoref_allennlp.training.running import train

    resume = any(run.glob("training_state_*"))
    with redirect_stdout(sys.stderr):  # where AllenNLP logs
        train(config, run, recover=resume, force=not resume, file_friendly_logging=True)
    (run / "done").touch()
    for checkpoint in run.glob("*.th"):
        checkpoint.unlink()


@dataclass(frozen=True)
class Runs:
    """A run's folder is named for its whole config, so tables share the rows that they agree on."""

    folder: Path
    corpus: str
    # Jsonnet fields that are added to every row.
    settings: str = ""
    # Chooses each row's link threshold on dev.
    tuned: bool = False

    def _variables(self) -> dict[str, str]:
        return {**os.environ, "KORCOREF_CORPUS": self.corpus}

    def config(self, row: Row, seed: int) -> dict[str, Any]:
        """Trains the rows whose archives it names."""
        archives = {name: str(self.archive(other, seed)) for name, other in row.archives.items()}
        steps = [f"seed:: {seed}", *filter(str.strip, row.settings.split("\n")), self.settings]
        snippet = f"(import '{row.config}.jsonnet')" + "".join(f" {{{step}}}" for step in steps)
        return _evaluate(snippet, self._variables() | archives)

    def archive(self, row: Row, seed: int) -> Path:
        config = self.config(row, seed)
        digest = hashlib.sha256(json.dumps(config, sort_keys=True).encode()).hexdigest()
        run = self.folder / f"{self.corpus}-{digest[:10]}"
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{run}.lock"):  # two tables that run at once may share this row
            if not (run / "done").exists():
                _train(config, run)
        return run / "model.tar.gz"

    def gold(self, split: str) -> list[Document]:
        from korcoref_allennlp.data.corpus import corpora

        snippet = f"({{corpus:: korcoref.corpus('{self.corpus}')}} {{{self.settings}}}).corpus"
        path = _evaluate(f"{snippet}.{split}", self._variables())
        return [document for corpus in corpora(path, {}) for document in corpus.documents()]

    def predictions(self, row: Row, seed: int, split: str) -> Path:
        """From raw text, or from the mentions of the row's detector."""
        archive = self.archive(row, seed)
        given = row.mentions and self.predictions(row.mentions, seed, split)
        source = given.parent.name if given else "tuned" if self.tuned else "raw"
        path = archive.with_name(f"{split}-{source}.jsonl")
        with FileLock(f"{path}.lock"):
            if path.exists():
                return path
            raw = (Document(d.text, d.id, d.dtype) for d in self.gold(split))
            resolver = Resolver.load(
                archive, runtime="torch", precision="fp32", given_mentions=bool(given)
            )
            if self.tuned:
                self._tune(resolver._pipeline.network, archive.with_name(_THRESHOLD))
            partial, start = path.with_suffix(".partial"), process_time()
            with partial.open("w", encoding="utf-8", newline="") as file:
                formats.write(resolver.stream(formats.read(given) if given else raw), file, "jsonl")
            path.with_suffix(".seconds").write_text(str(process_time() - start))
            partial.replace(path)
        return path

    def _tune(self, network: Any, saved: Path) -> None:
        if holder := linker(network):
            if not saved.exists():
                saved.write_text(str(best_threshold(network, self.gold("dev"))))
            holder.link_threshold = float(saved.read_text())

    def costs(self, row: Row, seed: int, split: str) -> dict[str, str]:
        """Its edits' F1, its tuned threshold, and how fast it predicts on torch, in CPU time."""
        path, edits = self.predictions(row, seed, split), EditScorer()
        pairs = self.pairs(row, seed, split)
        for gold, predicted in pairs:
            edits.add(gold, stored_edits(predicted))
        speed = sum(len(gold.text) for gold, _ in pairs) / float(
            path.with_suffix(".seconds").read_text()
        )
        threshold = path.with_name(_THRESHOLD)
        return {
            "edits": f"{100 * edits.scores()['edits']:.1f}",
            "link threshold": threshold.read_text() if threshold.exists() else "",
            "characters a second": f"{speed:,.0f}",
        }

    def pairs(self, row: Row, seed: int, split: str) -> list[tuple[Document, Document]]:
        return pair_documents(self.gold(split), formats.read(self.predictions(row, seed, split)))
