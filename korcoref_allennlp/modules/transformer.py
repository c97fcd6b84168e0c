"""A pretrained encoder that reads input of any length in windows."""

import json
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import TokenEmbedder
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, BertConfig

from korcoref_allennlp.data.assets import asset, from_archive, is_archive
from korcoref_allennlp.data.pieces import load_pieces
from korcoref_allennlp.features.windows import windows as cut_windows

PRECISIONS = ("fp32", "auto")
_WINDOWS_AT_ONCE = 16  # bounds the memory of prediction


@cache
def _cpu_has_bf16() -> bool:
    """Without the instructions, bf16 is emulated and slower than fp32."""
    return getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()


def _pretrained_config(model_name: str) -> Any:
    korbert = Path(model_name, "bert_config.json")
    if korbert.exists() and not korbert.with_name("config.json").exists():
        return BertConfig.from_json_file(korbert)
    return AutoConfig.from_pretrained(model_name, trust_remote_code=False)


def _encoder_config(model_name: str, layers: int | None, max_pieces: int | None) -> bytes:
    config = _pretrained_config(model_name)
    if layers is not None:
        if not 0 < layers <= config.num_hidden_layers:
            raise ConfigurationError(f"{model_name} has {config.num_hidden_layers} layers")
        config.num_hidden_layers = layers
    if max_pieces is not None and (kept := load_pieces(model_name, max_pieces)[1]):
        config.vocab_size = len(kept)
    return config.to_json_string(use_diff=False).encode()


@TokenEmbedder.register("korcoref_transformer")
class WindowedTransformer(TokenEmbedder):
    """Reads the ids of the `korcoref_subwords` indexer, which begin and end with a special token.

    A window has at most `window` tokens, of which `margin` on each side are only context.
    `layers` keeps the lowest layers, and `frozen_layers` stops training the embeddings and that
    many layers. `max_pieces` prunes the vocabulary, and must equal the subwords'. With "auto"
    precision, a CPU that has bf16 instructions uses them. With `archive`, the encoder's config is
    that archive's, and the model's `initial_weights` must give its weights.
    """

    def __init__(
        self,
        model_name: str,
        window: int = 512,
        margin: int = 0,
        layers: Optional[int] = None,
        frozen_layers: Optional[int] = None,
        max_pieces: Optional[int] = None,
        config_overrides: Optional[dict[str, Any]] = None,
        precision: str = "fp32",
        training_precision: str = "fp32",
        serialization_dir: Optional[str] = None,
        archive: Optional[str] = None,
    ) -> None:
        super().__init__()
        if not {precision, training_precision} <= set(PRECISIONS):
            raise ConfigurationError(f"a precision is one of {', '.join(PRECISIONS)}")
        self.precision, self._training_precision = precision, training_precision
        self.margin = margin
        stored = asset(
            serialization_dir,
            "encoder.json",
            f"{model_name} {layers} {max_pieces}",
            lambda: (
                from_archive(archive, "encoder.json")
                if archive
                else _encoder_config(model_name, layers, max_pieces)
            ),
        )
        config = AutoConfig.for_model(**{**json.loads(stored), **(config_overrides or {})})
        self.transformer = AutoModel.from_config(config, trust_remote_code=False).float()
        # RoBERTa's positions start after its padding's.
        skipped = getattr(getattr(self.transformer, "embeddings", None), "padding_idx", -1) + 1
        limit = config.max_position_embeddings - skipped
        self.window = min(window, limit) if is_archive(serialization_dir) else window
        if not 2 + 2 * margin < self.window <= limit:
            raise ConfigurationError(f"window must exceed its margins, and be at most {limit}")
        if hasattr(self.transformer, "pooler"):
            self.transformer.pooler = None  # unused parameters crash distributed training
        for module in self.transformer.modules():
            # The stock stack saves this constant with the weights, and the current one does not.
            if (positions := getattr(module, "position_ids", None)) is not None:
                module.register_buffer("position_ids", positions, persistent=False)
        if not (archive or is_archive(serialization_dir)):
            self._load_pretrained(model_name, max_pieces)
        if frozen_layers is not None:
            self.transformer.get_input_embeddings().requires_grad_(False)
            for name, parameter in self.transformer.named_parameters():
                layer = next((int(part) for part in name.split(".") if part.isdigit()), 0)
                if layer < frozen_layers:
                    parameter.requires_grad_(False)

    def _load_pretrained(self, model_name: str, max_pieces: int | None) -> None:
        pretrained = AutoModel.from_pretrained(model_name, config=_pretrained_config(model_name))
        if max_pieces is not None and (kept := load_pieces(model_name, max_pieces)[1]):
            pieces = pretrained.get_input_embeddings()
            pieces.weight = torch.nn.Parameter(pieces.weight[kept])
        weights = pretrained.state_dict()
        self.transformer.load_state_dict(
            {key: weights[key] for key in self.transformer.state_dict()}
        )

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def forward(self, token_ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        rows = [ids[:length] for ids, length in zip(token_ids, mask.sum(1).tolist(), strict=True)]
        on_cpu = token_ids.device.type == "cpu"
        precision = self._training_precision if self.training else self.precision
        if on_cpu and precision == "auto" and _cpu_has_bf16():
            with torch.autocast("cpu", dtype=torch.bfloat16):
                states = self._encode(rows, on_cpu)
        else:
            states = self._encode(rows, on_cpu)
        padded = pad_sequence(states, batch_first=True).float()
        return torch.nn.functional.pad(padded, (0, 0, 0, token_ids.size(1) - padded.size(1)))

    def _encode(self, rows: list[torch.Tensor], on_cpu: bool) -> list[torch.Tensor]:
        if on_cpu and not self.training:
            # A CPU gains little from batching. Apart, rows waste nothing on padding, and bf16
            # rounds a row the same way in any batch.
            return [self._encode_together([row])[0] for row in rows]
        return self._encode_together(rows)

    def _encode_together(self, rows: list[torch.Tensor]) -> list[torch.Tensor]:
        windows, kept = [], []
        for number, row in enumerate(rows):
            for positions, own in cut_windows(len(row), self.window, self.margin):
                windows.append(row[positions])
                kept.append((number, own))
        padding = self.transformer.config.pad_token_id or 0
        ids = pad_sequence(windows, batch_first=True, padding_value=padding)
        attention = pad_sequence([torch.ones_like(w) for w in windows], batch_first=True)
        step = len(windows) if self.training else _WINDOWS_AT_ONCE
        encoded = chain.from_iterable(
            self.transformer(input_ids=some, attention_mask=mask)[0]
            for some, mask in zip(ids.split(step), attention.split(step), strict=True)
        )
        parts: list[list[torch.Tensor]] = [[] for _ in rows]
        for states, (number, own) in zip(encoded, kept, strict=True):
            parts[number].append(states[own])
        return [torch.cat(part) for part in parts]
