"""The rule baselines: mention detection from heads and their modifiers, and multi-sieve linking."""

from korcoref_allennlp.rules.detection import detect_mentions
from korcoref_allennlp.rules.linking import link_mentions

__all__ = ["detect_mentions", "link_mentions"]
