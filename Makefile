# Python 3.11 or 3.12 gives the current stack, and 3.10 the stock one:
#   make test PYTHON=python3.10 VENV=.venv-stock
PYTHON ?= python3
VENV ?= .venv
SLIM ?= .venv-slim
RUNS ?= build/runs

BIN := $(VENV)/bin
STACK := $(shell $(PYTHON) -c 'import sys; print("stock" if sys.version_info < (3, 11) else "current")')
INSTALLED := $(VENV)/.installed
TRAIN := $(BIN)/allennlp train --include-package korcoref_allennlp
# allennlp-models downloads NLTK data on import unless it finds these folders.
export NLTK_DATA := $(abspath $(VENV))/nltk_data

.PHONY: install test lint demo model
install: $(INSTALLED)

$(INSTALLED): requirements/$(STACK).txt setup.cfg setup.py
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
	$(BIN)/lint-imports --no-cache

$(SLIM)/.installed: slim/setup.cfg $(shell find korcoref_allennlp -type f ! -name '*.pyc')
	$(PYTHON) -m venv $(SLIM)
	rm -rf slim/build
	$(SLIM)/bin/pip install --quiet ./slim
	touch $@

demo: $(SLIM)/.installed
	@cat fixtures/demo.txt
	@$(SLIM)/bin/korcoref resolve fixtures/demo.txt --to text

# Rebuilds the bundled model from the corpora in KORCOREF_DATA. Run it again after an interruption.
export KORCOREF_MODERN := $(RUNS)/modern
train = $(TRAIN) training_configs/$(1).jsonnet -s $(@D) $(if $(wildcard $(@D)/training_state_*),--recover,--force)

$(KORCOREF_MODERN)/train.jsonl: | $(INSTALLED)
	$(BIN)/python -m corpus $(KORCOREF_MODERN)

$(RUNS)/first/model.tar.gz: | $(INSTALLED)
	$(call train,bundled_first)

$(RUNS)/second/model.tar.gz: $(RUNS)/first/model.tar.gz $(KORCOREF_MODERN)/train.jsonl
	KORCOREF_ARCHIVE=$< $(call train,bundled_second)

$(RUNS)/third/model.tar.gz: $(RUNS)/second/model.tar.gz
	KORCOREF_ARCHIVE=$< $(call train,bundled_third)

$(RUNS)/fourth/model.tar.gz: $(RUNS)/third/model.tar.gz
	$(BIN)/python -m korcoref_allennlp.training.packing $< $(RUNS)/third/packed.tar.gz
	KORCOREF_ARCHIVE=$(RUNS)/third/packed.tar.gz $(call train,bundled_fourth)

model: $(RUNS)/fourth/model.tar.gz
	$(BIN)/python -m korcoref_allennlp.training.packing $< $(RUNS)/packed.tar.gz
	$(BIN)/python -m korcoref_allennlp.training.calibration $(RUNS)/packed.tar.gz $(RUNS)/calibrated.tar.gz \
		$(addprefix $(KORCOREF_MODERN)/,held-out.jsonl written-dev.jsonl dev.jsonl) --precision 0.95
	$(BIN)/korcoref export $(RUNS)/calibrated.tar.gz -o korcoref_allennlp/bundled/model.tar.gz
