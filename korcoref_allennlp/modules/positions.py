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
    positions = torch.arange(length, device=ends.device).view(1, -1, 1)
    following = ends[:, None, 1:] >= 0
    return ((ends[:, None, :-1] < positions) & following).long().sum(-1)
