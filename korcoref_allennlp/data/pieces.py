"""An encoder's subword vocabulary, whole or pruned to what Korean text needs."""

from __future__ import annotations

import json
import re
from functools import cache
from typing import Any

from allennlp.common.checks import ConfigurationError
from transformers import AutoTokenizer

_ESSENTIAL = re.compile(
    "[가-힣ㄱ-ㅣᄀ-ᇿ]|^(▁|##)?[ -~\u00a1-\u017f\u0391-\u03c9\u2010-\u30ff\uff01-\uff5e]?$"
)
_USEFUL = re.compile("(▁|##)?([ -~]+|[\u4e00-\u9fff])")


def _kept(pieces: list[str], last_special: int, max_pieces: int) -> list[int]:
    """Hangul and single symbols, then Latin pieces and hanja in the vocabulary's order."""
    kept = {i for i, piece in enumerate(pieces) if i <= last_special or _ESSENTIAL.search(piece)}
    if len(kept) > max_pieces:
        raise ConfigurationError(
            f"Korean text needs {len(kept)} pieces; max_pieces is {max_pieces}"
        )
    useful = [i for i, piece in enumerate(pieces) if i not in kept and _USEFUL.fullmatch(piece)]
    hanja = [i for i in useful if not pieces[i][-1].isascii()]
    latin = [i for i in useful if pieces[i][-1].isascii()]
    room = max_pieces - len(kept)
    hanja = hanja[: room // 4]
    return sorted({*kept, *hanja, *latin[: room - len(hanja)]})


@cache
def load_pieces(model_name: str, max_pieces: int | None) -> tuple[str, list[int] | None]:
    """The tokenizer as JSON, and the ids of the pieces that it keeps if it is pruned."""
    tokenizer = AutoTokenizer.from_pretrained(model_name, trust_remote_code=False)
    spec: dict[str, Any] = json.loads(tokenizer.backend_tokenizer.to_str())
    spec.update(padding=None, truncation=None)
    for step in (spec["pre_tokenizer"] or {}).get("pretokenizers", [spec["pre_tokenizer"] or {}]):
        if step.get("prepend_scheme") == "always":
            step["add_prefix_space"] = True  # the same setting, as the stock stack reads it
    spec["decoder"] = None
    model, kept = spec["model"], None
    if max_pieces is not None and max_pieces < len(model["vocab"]):
        # The special tokens that we use keep their ids.
        last_special = max(tokenizer.unk_token_id, *tokenizer("")["input_ids"])
        if model["type"] == "Unigram":
            kept = _kept([piece for piece, _ in model["vocab"]], last_special, max_pieces)
            model["vocab"] = [model["vocab"][i] for i in kept]
        elif model["type"] == "WordPiece":
            pieces = sorted(model["vocab"], key=model["vocab"].get)
            kept = _kept(pieces, last_special, max_pieces)
            model["vocab"] = {pieces[old]: new for new, old in enumerate(kept)}
        else:
            raise ConfigurationError(f"max_pieces cannot prune a {model['type']} vocabulary")
        spec["added_tokens"] = [t for t in spec["added_tokens"] if t["id"] <= last_special]
    return json.dumps(spec, ensure_ascii=False), kept
