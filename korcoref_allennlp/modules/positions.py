"""Looks up states by position. Padding has the position -1."""

from __future__ import annotations

import torch


def select(states: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    """Shape: (batch, length, dim) and (batch, ...) give (batch, ..., dim)."""
    batch, length, dim = states.shape
    offsets = torch.arange(batch, device=states.device) * length
    flat = positions.clamp(min=0).flatten(1) + offsets[:, None]
    return states.reshape(-1, dim).index_select(0, flat.flatten()).view(*positions.shape, dim)


def sentence_of_token(ends: torch.Tensor, length: int) -> torch.Tensor:
    """Shape: (batch, length). Tokens past the last sentence's end belong to it."""
    positions = torch.arange(length, device=ends.device).repeat(len(ends), 1)
    sentence = torch.searchsorted(ends.masked_fill(ends < 0, length), positions)
    return torch.minimum(sentence, (ends >= 0).sum(1, keepdim=True) - 1)
