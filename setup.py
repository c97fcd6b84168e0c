"""Ships training_configs/ inside the package. Everything else is in setup.cfg."""

from setuptools import find_packages, setup

CONFIGS = "korcoref_allennlp.training_configs"

setup(
    packages=[*find_packages(include=["korcoref_allennlp*"]), CONFIGS],
    package_dir={CONFIGS: "training_configs"},
)
