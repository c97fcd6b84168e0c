"""Imports every registered part. Name this module in an AllenNLP plugins file."""

from importlib import import_module
from pkgutil import walk_packages

from korcoref_allennlp.compat import repair_allennlp

repair_allennlp()

import_module("korcoref_allennlp.metrics")
import_module("korcoref_allennlp.training.halving")
for _name in ("data", "modules", "models", "predictors"):
    _package = import_module(f"korcoref_allennlp.{_name}")
    for _module in walk_packages(_package.__path__, f"{_package.__name__}."):
        import_module(_module.name)

# Exported archives name their reader by this path.
PointerReader = import_module("korcoref_allennlp.data.reader").PointerReader
