"""The commands and their options. Each command's `run` is in the module of its name."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from korcoref_allennlp import formats
from korcoref_allennlp.release import VERSION


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = _Parser(prog="korcoref", description="Coreference resolution for Korean.")
    parser.add_argument("--version", action="version", version=f"korcoref {VERSION}")
    parser.set_defaults(release=VERSION)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    resolve = command("resolve", "find mentions and entities, and spell out references")
    convert = command("convert", "write documents in another format")
    _add_files(resolve)
    _add_model(resolve)
    _add_rewriting(resolve)
    _add_files(convert)
    _add_scoring(command("score", "compare predictions with gold documents"))
    export = command("export", "add to an archive what the ONNX runtime needs")
    export.add_argument("archive", metavar="ARCHIVE", help="a model.tar.gz or a training folder")
    export.add_argument("-o", "--output", metavar="OUT", required=True, help="the new archive")
    export.add_argument(
        "--pack", action="store_true", help="store weights as int8, a quarter the size"
    )
    _add_finetuning(command("finetune", "train the bundled model further on your own documents"))
    command("model-path", "print the bundled archive's path, for allennlp predict")
    command("configs", "copy the training configs into a folder").add_argument(
        "folder", metavar="FOLDER", nargs="?", default="training_configs", help="(%(default)s)"
    )

    arguments = parser.parse_args(argv)
    if arguments.command in ("resolve", "convert"):
        if arguments.output.lower().endswith(".gz"):
            parser.error("output is not compressed: leave out -o, and pipe it to gzip")
        arguments.to = arguments.to or formats.output_format(arguments.output)
    if arguments.command == "convert" and arguments.to is None:
        convert.error("give --to, or an output file whose name tells the format")
    if arguments.command == "resolve":
        arguments.to = arguments.to or "jsonl"
        if arguments.resume and not formats.WRITERS[arguments.to].resumes:
            resolve.error(f"{arguments.to} cannot be resumed: write jsonl, and convert that")
        if arguments.sentence_scores and arguments.to not in ("jsonl", "html"):
            resolve.error(f"--sentence-scores needs jsonl or html output, not {arguments.to}")
    return arguments


def _add_reading(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="format",
        metavar="FORMAT",
        type=str.lower,
        choices=sorted(formats.READERS),
        help="%(choices)s (by the file's name)",
    )
    parser.add_argument("--encoding", default="utf-8", help="of the input (%(default)s)")


def _add_files(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", help="a file, a folder, or - for standard input")
    add("-o", "--output", metavar="OUT", default="-", help="(standard output)")
    add(
        "--to",
        metavar="FORMAT",
        type=str.lower,
        choices=sorted(formats.WRITERS),
        help="%(choices)s (by OUT's name)",
    )
    _add_reading(parser)
    add("--text-field", metavar="NAME", help="the column or JSON field that has the text (text)")
    add("--id-field", metavar="NAME", help="the one that has the id (id, or else the position)")
    add("--skip-errors", action="store_true", help="go on past bad documents, naming each")


def _add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--resume", action="store_true", help="continue an interrupted run from OUT.partial")
    add("--model", metavar="ARCHIVE", help="an AllenNLP archive (the bundled one)")
    add(
        "--dtype",
        metavar="D",
        help="for documents that have none. The bundled model knows wiki, news, chat, question, "
        "answer and fiction",
    )
    add("--device", metavar="D", default="cpu", help="cpu, cuda or cuda:N (%(default)s)")
    add(
        "--precision",
        type=str.lower,
        choices=("auto", "fp32", "int8"),
        help="auto is int8 on ONNX, and on torch bf16 where the CPU has it (the archive's)",
    )
    add(
        "--runtime",
        type=str.lower,
        choices=("onnx", "torch"),
        help="(onnx, if the archive has a graph and the device is the CPU)",
    )
    add("--threads", metavar="N", type=int, help="(on ONNX, a thread for each core, up to four)")
    add("--min-score", metavar="P", type=_probability, default=0.0, help="drop mentions below P")
    add(
        "--given-mentions",
        action="store_true",
        default=None,
        help="link the input's mentions, and add none",
    )
    add(
        "--sentence-scores",
        action="store_true",
        help="keep the sentence pointer's scores, which html shows as a heat map",
    )
    add(
        "--ray",
        metavar="ADDRESS",
        nargs="?",
        const="local",
        help="predict on the Ray cluster at ADDRESS, or start one on this machine",
    )


def _add_rewriting(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--rewrite",
        metavar="KIND,...",
        default="pronoun,phrase,title,time",
        help="the edits to make: these, subject, all or none (%(default)s)",
    )
    add(
        "--min-edit-score",
        metavar="P",
        type=_probability,
        help="skip edits below P (the archive's)",
    )
    add(
        "--style",
        type=str.lower,
        choices=("replace", "annotate"),
        default="replace",
        help="annotate keeps each reference, and adds the name in brackets (%(default)s)",
    )
    add(
        "--aliases",
        metavar="FILE",
        help="a line for each entity: its name, then others after tabs or |",
    )
    add("--keep-quotations", action="store_true", help="leave direct quotations unchanged")


def _add_finetuning(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("train", metavar="TRAIN", help="labelled documents to learn from")
    add("dev", metavar="DEV", help="others, which choose the epoch and give the scores")
    add("-o", "--output", metavar="OUT", required=True, help="the new archive")
    add("--model", metavar="ARCHIVE", help="the one to start from (the bundled one)")
    add("--epochs", metavar="N", type=int, default=3, help="(%(default)s)")
    add(
        "--partial",
        action="store_true",
        help="TRAIN marks only some entities: the rest teaches nothing",
    )
    _add_reading(parser)


def _add_scoring(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="a file, a folder, or - for standard input")
    add("predictions", metavar="PREDICTIONS", help="the same documents, with predicted clusters")
    add(
        "--match",
        type=str.lower,
        default="head",
        help="head (the default: mentions that end in the same eojeol), exact or corefud",
    )
    add("--singletons", action="store_true", help="count entities of one mention")
    add("--rewrites", action="store_true", help="also score the edits, which needs JSON lines")
    add("--json", action="store_true", help="print JSON, with scores from 0 to 1")
    add("--html", metavar="FILE", help="also write a page with gold beside predicted")
    _add_reading(parser)
    for side in ("gold", "predictions"):
        only = f"for {side.upper()} alone"
        add(f"--{side}-from", metavar="FORMAT", type=str.lower, choices=formats.READERS, help=only)
        add(f"--{side}-encoding", metavar="ENCODING", help=only)


def _probability(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
