"""The subword splitters that a config can name. Each keeps its vocabulary in the archive."""

from pathlib import Path
from typing import Optional

from allennlp.common import Registrable

from korcoref_allennlp.data.assets import asset, from_archive
from korcoref_allennlp.data.pieces import load_pieces
from korcoref_allennlp.features.subwords import KorBertSplitter, PlainSplitter, Splitter


class Subwords(Splitter, Registrable):
    """The base class keeps morphemes whole."""


@Subwords.register("korcoref_plain")
class PlainSubwords(PlainSplitter, Subwords):
    """`max_pieces` prunes the vocabulary, and must equal the embedder's.

    With `archive`, the tokenizer is that archive's, and nothing is downloaded.
    """

    def __init__(
        self,
        model_name: str,
        surface: bool = False,
        max_pieces: Optional[int] = None,
        serialization_dir: Optional[str] = None,
        archive: Optional[str] = None,
    ) -> None:
        stored = asset(
            serialization_dir,
            "tokenizer.json",
            f"{model_name} {max_pieces}",
            lambda: (
                from_archive(archive, "tokenizer.json")
                if archive
                else load_pieces(model_name, max_pieces)[0].encode()
            ),
        )
        super().__init__(stored, surface)


@Subwords.register("korcoref_korbert")
class KorBertSubwords(KorBertSplitter, Subwords):
    def __init__(self, vocabulary_file: str, serialization_dir: Optional[str] = None) -> None:
        read = Path(vocabulary_file).read_bytes
        super().__init__(asset(serialization_dir, "vocabulary.txt", vocabulary_file, read))
