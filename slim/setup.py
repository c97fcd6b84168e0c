"""The package of the folder above, with only the needs of the ONNX runtime."""

from pathlib import Path
from runpy import run_path

from setuptools import find_packages, setup

CONFIGS = "korcoref_allennlp.training_configs"

setup(
    version=run_path(str(Path("..", "korcoref_allennlp", "release.py")))["VERSION"],
    packages=[*find_packages("..", include=["korcoref_allennlp*"]), CONFIGS],
    package_dir={"korcoref_allennlp": "../korcoref_allennlp", CONFIGS: "../training_configs"},
)
