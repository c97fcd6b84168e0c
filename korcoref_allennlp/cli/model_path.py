"""`korcoref model-path`."""

from argparse import Namespace

from korcoref_allennlp.cli.output import print_result
from korcoref_allennlp.resolver import model_path


def run(arguments: Namespace) -> None:
    print_result(str(model_path()))
