PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint check bench pins

demo: .venv/.product
	@$(BIN)/verdict demo

test: .venv/.development
	$(BIN)/pytest --numprocesses auto

lint: .venv/.development
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

# `make bench ONLY=all_peers` times all four other tools.
bench: .venv/.development
	$(BIN)/python -m benchmarks $(ONLY)

# After a change of dependencies in pyproject.toml. Needs uv.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --all-extras --group dev \
		pyproject.toml --output-file requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint requirements-dev.txt --editable .
	@touch $@

.venv/.development: .venv/.product
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	@touch $@
