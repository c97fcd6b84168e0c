# Python 3.11 or 3.12 gives the current stack, and 3.10 the stock one:
#   make test PYTHON=python3.10 VENV=.venv-stock
PYTHON ?= python3
VENV ?= .venv
RUNS ?= build/runs

BIN := $(VENV)/bin
STACK := $(shell $(PYTHON) -c 'import sys; print("stock" if sys.version_info < (3, 11) else "current")')
INSTALLED := $(VENV)/.installed
TRAIN := $(BIN)/allennlp train --include-package korcoref_allennlp
# allennlp-models downloads NLTK data on import unless it finds these folders.
export NLTK_DATA := $(abspath $(VENV))/nltk_data

.PHONY: install test lint demo model
install: $(INSTALLED)

$(INSTALLED): requirements/$(STACK).txt setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-deps --requirement requirements/$(STACK).txt
	$(BIN)/pip install --quiet --no-deps --editable .
	mkdir -p $(NLTK_DATA)/tokenizers/punkt/PY3 $(NLTK_DATA)/corpora/wordnet
	touch $@

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

demo: $(INSTALLED)
	@cat fixtures/demo.txt
	@$(BIN)/korcoref resolve fixtures/demo.txt --to text

# Rebuilds the bundled model from the corpora in KORCOREF_DATA.
model: $(INSTALLED)
	KORCOREF_CORPUS=fiction $(TRAIN) training_configs/cpu.jsonnet -s $(RUNS)/fiction --force
	KORCOREF_ARCHIVE=$(RUNS)/fiction/model.tar.gz $(TRAIN) training_configs/bundled.jsonnet -s $(RUNS)/joint --force
	$(BIN)/python -m korcoref_allennlp.models.packing $(RUNS)/joint/model.tar.gz korcoref_allennlp/bundled/model.tar.gz
