"""The bundled dependency-label and named-entity taggers: linear-chain CRFs over Kiwi's analysis."""

from pathlib import Path

from korcoref_allennlp.analysis.taggers.dependency import DependencyTagger
from korcoref_allennlp.analysis.taggers.entity import EntityTagger

DEPENDENCY_MODEL = Path(__file__).with_name("dependency.crfsuite")
ENTITY_MODEL = Path(__file__).with_name("entity.crfsuite")

__all__ = ["DEPENDENCY_MODEL", "ENTITY_MODEL", "DependencyTagger", "EntityTagger"]
