PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

UI := backend/whywhere/web/static/index.html
UI_SOURCES := $(shell find frontend -name node_modules -prune -o -type f -print)
NODE_MODULES := frontend/node_modules/.package-lock.json
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--all-extras --no-header --no-annotate --group build

.PHONY: run test test-ui lint lint-python lint-ui compiled api bench lock

run: .venv/run $(UI)
	$(BIN)/whywhere serve $(ARGS)

# On shared cores, OpenMP's spinning threads can make a test ten times slower.
test: lint test-ui compiled $(UI)
	OMP_WAIT_POLICY=passive $(BIN)/pytest -n 2 --dist loadscope --no-loadscope-reorder

test-ui: $(NODE_MODULES)
	cd frontend && $(BIN)/npm test

# Otherwise each of the many processes that the tests start would compile for itself.
compiled: .venv/dev
	$(BIN)/python -m compileall -q backend
	$(BIN)/python -c 'from whywhere.where.warmup import warm_up; warm_up()'

lint: lint-python lint-ui

lint-python: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-ui: $(NODE_MODULES)
	cd frontend && $(BIN)/npm run lint

# Regenerates the UI's types after a change to the REST API.
api: .venv/dev $(NODE_MODULES)
	$(BIN)/python -m whywhere.web.openapi | (cd frontend && $(BIN)/npm run --silent types)

bench: .venv/bench $(UI)
	$(BIN)/python -m benchmarks $(ARGS)

# The peers ask for packages that would overwrite liac-arff and xgboost-cpu.
lock: .venv/dev
	$(LOCK) --group dev --group bench -o requirements/bench.txt \
		--no-emit-package arff --no-emit-package xgboost --no-emit-package nvidia-nccl-cu12
	$(LOCK) --group dev -c requirements/bench.txt -o requirements/dev.txt
	$(LOCK) -c requirements/bench.txt -o requirements/run.txt

.venv/run: requirements/run.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "whywhere needs Python 3.11 or newer: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps -r $<
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

.venv/dev .venv/bench: .venv/%: requirements/%.txt .venv/run
	$(BIN)/pip install --quiet --no-deps -r $<
	touch $@

$(NODE_MODULES): frontend/package-lock.json | .venv/run
	cd frontend && $(BIN)/npm ci

$(UI): $(NODE_MODULES) $(UI_SOURCES)
	cd frontend && $(BIN)/npm run build
