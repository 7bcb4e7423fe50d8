# Every target sets up what it needs in .venv; only Python 3.11+ and make must be present.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint check bench picture

run: .venv/.run
	@$(BIN)/descent-tui $(ARGS)

test: .venv/.with-test
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/descent-tui course check

check: lint test

bench: .venv/.with-bench
	$(BIN)/python -m benchmarks $(ARGS)

picture: .venv/.run
	$(BIN)/python scripts/picture.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/.with-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[$*]"
	@touch $@
