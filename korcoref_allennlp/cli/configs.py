"""`korcoref configs`."""

from argparse import Namespace
from pathlib import Path

from korcoref_allennlp.cli.output import print_result
from korcoref_allennlp.document import InputError

_PACKAGE = Path(__file__).parent.parent


def run(arguments: Namespace) -> None:
    """Copies all of them or none, since they import each other."""
    folder = Path(arguments.folder)
    # A wheel holds them inside the package, and a checkout beside it.
    shipped = next(
        filter(Path.is_dir, (p / "training_configs" for p in (_PACKAGE, _PACKAGE.parent)))
    )
    sources = sorted(path for path in shipped.iterdir() if path.suffix.endswith("sonnet"))
    copies = {folder / source.name: source.read_bytes() for source in sources}
    changed = [p.name for p, content in copies.items() if p.exists() and p.read_bytes() != content]
    if changed:
        cause = f"nothing was copied, since these differ from ours: {', '.join(changed)}"
        raise InputError(cause, str(folder))
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in copies.items():
        if not path.exists():
            path.write_bytes(content)
    print_result("\n".join(map(str, copies)))
