"""The analyzers and taggers that a config can name, and Kiwi as an AllenNLP Tokenizer."""

from pathlib import Path
from typing import Optional

from allennlp.common import Registrable
from allennlp.data import Token, Tokenizer

from korcoref_allennlp.analysis import interfaces, taggers
from korcoref_allennlp.analysis.kiwi import KIWI_VERSION, KiwiAnalyzer, check_version
from korcoref_allennlp.analysis.words import WordAnalyzer
from korcoref_allennlp.data.assets import asset, asset_path
from korcoref_allennlp.data.tokens import as_allennlp
from korcoref_allennlp.document import Document
from korcoref_allennlp.features.tokens import morpheme_tokens


class Analyzer(interfaces.Analyzer, Registrable):
    """Register a subclass to replace Kiwi."""


class Tagger(interfaces.Tagger, Registrable):
    """Register a subclass to replace a bundled tagger."""


@Analyzer.register("korcoref_kiwi")
class Kiwi(KiwiAnalyzer, Analyzer):
    def __init__(self, serialization_dir: Optional[str] = None) -> None:
        self.trained = asset(
            serialization_dir, "kiwi-version.txt", "", KIWI_VERSION.encode
        ).decode()
        check_version(self.trained)


@Analyzer.register("korcoref_words")
class Words(WordAnalyzer, Analyzer):
    def __init__(self) -> None:
        super().__init__()


def _model_file(bundled: Path, path: str | None, serialization_dir: str | None) -> Path:
    source = Path(path) if path else bundled
    if serialization_dir is None:
        return source
    return asset_path(serialization_dir, bundled.name, path or "", source.read_bytes)


@Tagger.register("korcoref_dependencies")
class Dependencies(taggers.DependencyTagger, Tagger):
    def __init__(self, path: Optional[str] = None, serialization_dir: Optional[str] = None) -> None:
        super().__init__(_model_file(taggers.DEPENDENCY_MODEL, path, serialization_dir))


@Tagger.register("korcoref_entities")
class Entities(taggers.EntityTagger, Tagger):
    def __init__(self, path: Optional[str] = None, serialization_dir: Optional[str] = None) -> None:
        super().__init__(_model_file(taggers.ENTITY_MODEL, path, serialization_dir))


@Tokenizer.register("korcoref_kiwi")
class KiwiTokenizer(Tokenizer):
    """Morphemes with `idx` and `tag_`, and with `dep_` and `ent_type_` if it has the taggers."""

    def __init__(
        self,
        dependency_tagger: Optional[Tagger] = None,
        entity_tagger: Optional[Tagger] = None,
        serialization_dir: Optional[str] = None,
    ) -> None:
        self._tools = Kiwi(serialization_dir), dependency_tagger, entity_tagger

    def tokenize(self, text: str) -> list[Token]:
        analysis = interfaces.complete(Document(text), *self._tools)
        return as_allennlp(morpheme_tokens(text, analysis))
