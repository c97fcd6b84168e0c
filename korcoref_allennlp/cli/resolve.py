"""`korcoref resolve`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from korcoref_allennlp import formats
from korcoref_allennlp.cli.console import progress
from korcoref_allennlp.cli.journal import Journal, archive_digest
from korcoref_allennlp.cli.output import open_output
from korcoref_allennlp.cli.reading import Reading
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.integrations.ray_cluster import LOCAL, connect
from korcoref_allennlp.integrations.ray_data import resolve_on_ray
from korcoref_allennlp.resolver import Batch, Resolver, batched, model_path
from korcoref_allennlp.rewriting import Aliases
from korcoref_allennlp.rewriting.options import kinds_named

_LOADING = ("device", "runtime", "precision", "min_score", "given_mentions", "sentence_scores")
_REWRITING = ("rewrite", "min_edit_score", "style", "keep_quotations")


def run(arguments: Namespace) -> None:
    reading = Reading(arguments)
    archive, dtype = Path(arguments.model or model_path()), arguments.dtype
    options = {name: getattr(arguments, name) for name in _LOADING + _REWRITING}
    settings = {**options, "dtype": dtype, "to": arguments.to, "model": archive_digest(archive)}
    kinds_named(arguments.rewrite)
    # Read here, since a Ray worker has none of our files.
    aliases = Aliases.read(arguments.aliases) if arguments.aliases else Aliases()
    settings["aliases"] = repr(aliases)
    options |= {"aliases": aliases, "threads": arguments.threads or (arguments.ray and 1)}
    with ExitStack() as stack:
        output = stack.enter_context(open_output(arguments.output, arguments.input))
        journal = Journal(output, {**settings, "version": arguments.release})
        batches = batched(reading.documents)
        if arguments.resume:
            journal.skip_done(batches, reading.on_error)
        batches = journal.noted(batches)

        results: Iterable[Batch]
        if arguments.ray is None:
            resolver = Resolver.load(archive, **options)
            results = (resolver.resolve_batch(batch, dtype) for batch in batches)
        else:
            stack.enter_context(connect(arguments.ray))
            on_ray = resolve_on_ray(batches, archive, dtype, options, arguments.ray != LOCAL)
            results = stack.enter_context(closing(on_ray))

        if not journal.started:
            output.clear()
        documents = _documents(results, journal, reading)
        formats.write(
            progress(documents, journal.documents),
            output.stream,
            arguments.to,
            journal.documents > 0,
        )


def _documents(results: Iterable[Batch], journal: Journal, reading: Reading) -> Iterator[Document]:
    """A writer asks for a document only when it has written everything before it."""
    # On a resumed run, this also takes back the opening of a page, which is there already.
    journal.rewind()
    for batch in results:
        for result in batch:
            if isinstance(result, InputError):
                reading.on_error(result)
            else:
                yield result
        journal.record(batch)
    reading.require(journal.documents)
