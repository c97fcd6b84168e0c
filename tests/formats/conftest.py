import io
from pathlib import Path
from unittest.mock import patch

import pytest

from korcoref_allennlp import formats


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parents[2] / "fixtures" / "formats"


@pytest.fixture(scope="session")
def parse(tmp_path_factory):
    """Reads a string or bytes as the file `in`."""
    path = tmp_path_factory.mktemp("formats") / "in"

    def read(content, format, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(formats.read(path, format, **options))

    return read


@pytest.fixture(scope="session")
def render():
    def write(documents, format):
        stream = io.StringIO(newline="")
        formats.write(documents, stream, format)
        return stream.getvalue()

    return write


@pytest.fixture(scope="session")
def phrases():
    return lambda document: [[document.text[s:e] for s, e in group] for group in document.groups]


@pytest.fixture(scope="session")
def udapi_entities():
    """The entities that Udapi finds, as sorted lists of mention texts without white space."""
    from udapi.core.document import Document

    def entities(conllu):
        document = Document()
        # Udapi collects garbage after each read, which is slow once torch is imported.
        with patch("udapi.core.basereader.gc"):
            document.from_conllu_string(conllu)
        return sorted(
            sorted("".join(word.form for word in mention.words) for mention in entity.mentions)
            for entity in document.coref_entities
        )

    return entities
