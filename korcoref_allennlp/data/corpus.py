"""One source of training data: where it is, and how it is augmented."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Optional

from allennlp.common import FromParams, Params
from allennlp.common.checks import ConfigurationError

from korcoref_allennlp import formats
from korcoref_allennlp.augmentation.editing import add_noise, make_references
from korcoref_allennlp.augmentation.name_swapping import swap_names
from korcoref_allennlp.document import Document
from korcoref_allennlp.formats.splits import in_split


@dataclass
class Corpus(FromParams):
    """A data path in a config is a path, an object with these keys, or a list of either."""

    path: str
    format: Optional[str] = None
    encoding: str = "utf-8"
    # Use the tags of a CoNLL file in place of the analyzer's.
    file_tags: bool = False
    # "train", "dev" or "test": a split by document, 8:1:1, for a corpus that has none.
    split: Optional[str] = None
    seed: int = 0
    # Labels the documents that have no dtype.
    dtype: Optional[str] = None
    copies: int = 1
    # The share of documents that are read without their dtype, so that its absence is learned.
    hide_dtype: float = 0.0
    # The share of documents whose Korean personal names are swapped for others.
    swap_names: float = 0.0
    # Also yield each pair of sentences as a document (Park 2023, section 5.1).
    two_sentences: bool = False
    # The share of documents in which some later names become references, and that get noise.
    make_references: float = 0.0
    noise: float = 0.0
    # Keeps about this share of the documents. A larger share holds a smaller one.
    share: float = 1.0
    # Say of every document what its fields of these names would: that unmarked phrases teach
    # nothing, and that names which occur once are not marked.
    partial: bool = False
    singletons: bool = True

    def documents(self) -> Iterator[Document]:
        chance = random.Random(self.seed)
        shown: set[str | None] = set()
        for document in formats.read(self.path, self.format, self.encoding, None, self.file_tags):
            if self.split is not None and not in_split(document.id, self.split, self.seed):
                continue
            if random.Random(str(document.id)).random() >= self.share:
                continue
            labelling = {"partial": True} if self.partial else {}
            labelling |= {} if self.singletons else {"singletons": False}
            document = replace(document, extra={**document.extra, **labelling})
            dtype = document.dtype or self.dtype
            for _ in range(self.copies):
                # The vocabulary must see each dtype once.
                hidden = chance.random() < self.hide_dtype and (
                    self.hide_dtype >= 1 or dtype in shown
                )
                shown.add(dtype)
                copy = replace(document, dtype=None if hidden else dtype)
                copy = swap_names(copy, chance) if chance.random() < self.swap_names else copy
                for share, augment in (
                    (self.make_references, make_references),
                    (self.noise, add_noise),
                ):
                    copy = augment(copy, chance) if share and chance.random() < share else copy
                yield copy


def corpora(data_path: Any, defaults: dict[str, Any]) -> Sequence[Corpus]:
    if isinstance(data_path, str | Path):
        data_path = {"path": str(data_path)}
    if isinstance(data_path, list):
        return [corpus for item in data_path for corpus in corpora(item, defaults)]
    if isinstance(data_path, Params):
        data_path = data_path.as_dict(quiet=True)
    if not isinstance(data_path, dict):
        raise ConfigurationError(f"{data_path!r} is not a path, an object or a list")
    return [Corpus.from_params(Params({**defaults, **data_path}))]
