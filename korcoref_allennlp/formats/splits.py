"""A seeded split by document, for a corpus that comes without one."""

from __future__ import annotations

import hashlib

from korcoref_allennlp.document import InputError


def in_split(
    document_id: str | int | None,
    split: str,
    seed: int,
    dev_fraction: float = 0.1,
    test_fraction: float = 0.1,
) -> bool:
    """Whether the document is in "train", "dev" or "test". Only its id and the seed decide."""
    if split not in ("train", "dev", "test"):
        raise InputError(f"the split must be train, dev or test, not {split!r}")
    if not (dev_fraction >= 0 and test_fraction >= 0 and dev_fraction + test_fraction <= 1):
        raise InputError("dev_fraction and test_fraction must be 0 or more, and sum to 1 at most")
    if document_id is None:
        raise InputError("a document needs an id to be put in a split")
    digest = hashlib.sha256(f"{seed}:{document_id}".encode(errors="surrogatepass")).digest()
    point = int.from_bytes(digest[:6], "big") / 2**48
    if point < test_fraction:
        return split == "test"
    return split == ("dev" if point < test_fraction + dev_fraction else "train")
