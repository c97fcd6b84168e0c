"""Names each entity, and writes that name where a reference or an omitted subject stands for it."""

from korcoref_allennlp.rewriting.aliases import Aliases
from korcoref_allennlp.rewriting.chunks import Chunk, Rewritten
from korcoref_allennlp.rewriting.options import Options
from korcoref_allennlp.rewriting.rewriter import rewrite

__all__ = ["Aliases", "Chunk", "Options", "Rewritten", "rewrite"]
