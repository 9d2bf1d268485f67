PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lock

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

demo: .venv/installed
	$(BIN)/qastack run --sample --work work/demo --out submissions/demo.csv
	$(BIN)/qastack score submissions/demo.csv data/sample/solution.csv

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python
	$(BIN)/pytest -q -n 2

# Needs uv. Run it after changing the dependencies in pyproject.toml.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock:
	$(COMPILE) --extra dev > requirements-all.tmp
	$(COMPILE) --constraint requirements-all.tmp > requirements.txt
	grep -vxFf requirements.txt requirements-all.tmp > requirements-dev.txt
	rm requirements-all.tmp
	echo '-e .' >> requirements.txt
