# Each target sets up what it needs. They take Python 3.11 or later, and Node 20 or later with npm.
PYTHON ?= python3
NEWER_PYTHON ?= python3.12
PORT ?= 8000
BIN := .venv/bin
VENV := .venv/installed
NODE := web/node_modules/.package-lock.json
PEERS := benchmarks/node_modules/.package-lock.json

.PHONY: demo site test test-python node-library lint docs benchmark lock

demo: site
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory dist/site

site: $(VENV) $(NODE)
	$(BIN)/python -m wasm_build

test: site
	$(BIN)/python playwright.config.py
	$(BIN)/pytest --numprocesses 2 --ignore tests/browser
	$(BIN)/pytest tests/browser --runner playwright --rt chrome --dist-dir build/pyodide

# The python extra needs Python 3.12 or later. On 3.11, `make test` skips its tests.
test-python: $(VENV)
	$(BIN)/uv venv --quiet --clear --python $(NEWER_PYTHON) build/newer
	$(BIN)/uv pip install --quiet --python build/newer --constraint requirements.txt --editable '.[python]' pytest
	build/newer/bin/python -c 'import eryx'
	build/newer/bin/pytest tests/commands/guests

node-library: wasm_build/node_library/node_modules/.package-lock.json
	cd wasm_build/node_library && node build.js

lint: $(VENV) $(NODE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd web && npx --no -- tsc

docs: $(VENV)
	$(BIN)/python -m pybash.commands.reference > docs/commands.md

benchmark: $(VENV) $(PEERS)
	$(BIN)/python -m benchmarks $(ARGS)

lock: | $(VENV)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate --no-header \
		--all-extras pyproject.toml requirements.in --output-file requirements.txt

$(VENV): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci
