"""The `korcoref` command. A model is loaded only once the input looks right."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module

from korcoref_allennlp.cli.console import own_warnings_only, say
from korcoref_allennlp.document import InputError


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    try:
        from korcoref_allennlp.cli.arguments import parse

        arguments = parse(argv)
        with own_warnings_only():
            import_module(f"{__name__}.{arguments.command.replace('-', '_')}").run(arguments)
    except KeyboardInterrupt:
        say("interrupted")
        return 130
    except (InputError, ModuleNotFoundError) as error:
        say(str(error))
        return 1
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    return 0
