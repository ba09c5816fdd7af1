PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench docs

# Options go in ARGS, as in: make run ARGS="--data ./universe --clock manual"
run: $(VENV)/.installed
	@exec $(BIN)/cepheus serve $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.installed-dev
	$(BIN)/python -m bench $(ARGS)

docs: $(VENV)/.installed-dev
	$(BIN)/python -m shell.reference > docs/play/commands.md

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@
