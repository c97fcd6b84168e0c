"""Names each entity, and replaces the pronouns and demonstrative phrases that stand for it."""

from korcoref_allennlp.rewriting.rewriter import rewrite

__all__ = ["rewrite"]
