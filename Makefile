# Each target makes the environment it needs, in .venv, with python3 and pip alone.
# Options go in ARGS: make lab ARGS="--no-browser --port 8899"
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: lab test lint notebooks bench site site-check pdf pins

lab: $(VENV)/requirements.installed
	$(BIN)/kernelviz lab notebooks $(ARGS)

test: $(VENV)/requirements.installed
	$(BIN)/python -m pytest $(ARGS)

notebooks: $(VENV)/requirements.installed
	$(BIN)/python -m kernelviz.course.refresh $(ARGS)

bench: $(VENV)/requirements.installed
	$(BIN)/python -m benchmarks $(ARGS)

lint: $(VENV)/requirements-dev.installed build/lint/node_modules/eslint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	build/lint/node_modules/.bin/eslint kernelviz benchmarks docs/_book/static

SPHINX := $(BIN)/python -m sphinx -W --keep-going -E -j auto -c docs -d build/doctrees
site: $(VENV)/requirements-dev.installed build/node_modules/mathjax
	rm -rf build/site
	$(SPHINX) . build/site $(ARGS)

site-check: site
	$(BIN)/python docs/_book/check.py build/site

pdf: $(VENV)/requirements-dev.installed build/node_modules/mathjax
	rm -rf build/print
	$(SPHINX) -D pages_with_controls=none . build/print
	$(BIN)/python docs/_book/pdf.py build/print build

# Needs uv. Keeps the present pins where it can; ARGS=--upgrade moves to the newest.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command "make pins"
pins:
	echo "-e .[test]" | $(COMPILE) - -o requirements.txt $(ARGS)
	echo "-e .[test,book,lint]" | $(COMPILE) - -o requirements-dev.txt $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "kernelviz needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/%.installed: %.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -r $<
	touch $@

build/node_modules/mathjax:
	npm install --prefix build --no-save --no-audit --no-fund --ignore-scripts mathjax@3.2.2

build/lint/node_modules/eslint:
	npm install --prefix build/lint --no-save --no-audit --no-fund --ignore-scripts eslint@9.39.5 @eslint/js@9.39.5 globals@17.15.1
