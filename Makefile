PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
JOBS ?= 4
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Checks load the settings, which write a secret key; keep that out of the real data folder.
SCRATCH := PYRAMIDE_DATA_DIR=.venv/scratch
# Without cached bytecode, each of the tests' many processes would compile the site again.
unexport PYTHONDONTWRITEBYTECODE
# The tests make and delete thousands of files, so they keep them in memory where there is room.
IN_MEMORY := $(shell df -k /dev/shm 2>/dev/null | awk '$$4 + 0 > 4000000 { print "TMPDIR=/dev/shm" }')
PYTEST := $(IN_MEMORY) $(BIN)/pytest -n $(JOBS)

# Node.js is only for checking the browser code. Without it those checks are skipped, except in CI.
with-node = @if command -v npm >/dev/null; then $(1); else \
	echo "Skipping the JavaScript tools. Install Node.js 20 or newer to get them."; test "$$CI" != true; fi

.PHONY: run test test-slow test-postgres bench bench-full lint format messages lock

run: .venv/run.installed
	exec $(BIN)/python -m pyramide_site serve --host $(HOST) --port $(PORT)

# Two workers begin with the browser's tests, and the others fill their waits (tests/conftest.py).
test: .venv/dev.installed node_modules/.installed
	$(PYTEST) --dist loadgroup --no-loadscope-reorder -m "not slow" $(ARGS)

# The sweeps of every page, the longest games in a browser, and upgrades and backups.
test-slow: .venv/dev.installed node_modules/.installed
	$(PYTEST) -m slow $(ARGS)

# On PostgreSQL and Redis: the tests that need those two, and the ones marked `postgres`.
# They are handed out one at a time, so that the long ones that mostly wait run side by side.
test-postgres: .venv/dev.installed node_modules/.installed
	TEST_ON_POSTGRES=1 $(PYTEST) --dist load --maxschedchunk 1 $(ARGS)

lint: .venv/dev.installed node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports
	$(SCRATCH) $(BIN)/python manage.py makemigrations --check --dry-run
	$(SCRATCH) $(BIN)/python manage.py check --fail-level WARNING
	$(BIN)/python -m tools.translations --check
	$(call with-node,npx --no-install biome ci --error-on-warnings && npx --no-install tsc)

bench: .venv/dev.installed
	@$(BIN)/python -m bench $(ARGS)

bench-full: .venv/dev.installed
	@$(BIN)/python -m bench.solver
	@$(BIN)/python -m bench.classic
	@$(BIN)/python -m bench.blind
	@$(BIN)/python -m bench.grades
	@$(BIN)/python -m bench.computers
	@$(BIN)/python -m bench --full $(ARGS)

format: .venv/dev.installed
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(call with-node,npx --no-install biome check --write)

messages: .venv/dev.installed
	$(BIN)/python -m tools.translations

LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
lock: .venv/dev.installed
	$(LOCK) -o requirements/run.txt
	$(LOCK) --group dev --extra uvicorn -c requirements/run.txt -o requirements/dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/%.installed: requirements/%.txt | $(BIN)/python
	$(PIP) -r $<
	@touch $@

node_modules/.installed: package-lock.json
	$(call with-node,npm ci --silent && touch $@)
