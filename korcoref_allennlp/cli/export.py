"""`korcoref export`."""

from argparse import Namespace
from importlib import import_module
from pathlib import Path

from korcoref_allennlp.cli.console import say
from korcoref_allennlp.compat import require_allennlp
from korcoref_allennlp.runtime.archive import Archive


def run(arguments: Namespace) -> None:
    source = Archive.read(Path(arguments.archive))
    require_allennlp("Exporting")
    import_module("korcoref_allennlp.plugin")
    from korcoref_allennlp.export.exporting import export
    from korcoref_allennlp.training.packing import packed_archive

    archive, difference = export(packed_archive(source) if arguments.pack else source)
    archive.write(Path(arguments.output))
    say(f"wrote {arguments.output}. Its probabilities are within {difference:.0e} of torch's")
