"""`korcoref convert`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator

from korcoref_allennlp import formats
from korcoref_allennlp.cli.console import progress
from korcoref_allennlp.cli.output import open_output
from korcoref_allennlp.cli.reading import Reading
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.rewriting import Options, rewrite


def run(arguments: Namespace) -> None:
    reading = Reading(arguments)
    with open_output(arguments.output, arguments.input) as output:
        output.clear()
        formats.write(progress(_rewritten(reading)), output.stream, arguments.to)


def _rewritten(reading: Reading) -> Iterator[Document]:
    good = 0
    for document in reading.documents:
        try:
            yield rewrite(document, options=Options())
            good += 1
        except InputError as error:
            reading.on_error(error)
    reading.require(good)
