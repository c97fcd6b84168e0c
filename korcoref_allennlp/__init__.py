"""Coreference resolution for Korean. The AllenNLP parts are registered by `plugin`."""

from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.resolver import Resolver, model_path

__all__ = ["Document", "InputError", "Resolver", "model_path"]
