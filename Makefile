PYTHON ?= $(shell for p in python3 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 13))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin

.PHONY: run test test-slow lint translations setup

run: setup  ## Start the demo site
	$(BIN)/mkq serve --demo

test: setup  ## Run the tests; on PostgreSQL and Redis if DATABASE_URL and REDIS_URL are set
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow"

test-slow: setup  ## Run the rest: other browsers, real providers, and long journeys
	$(BIN)/pytest -n 2 --dist worksteal -m slow

lint: setup  ## Check style, types, the direction of imports, and migrations
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/mkq makemigrations --check --dry-run

translations: setup  ## Collect new text into locale/, and compile it. Needs GNU gettext
	$(BIN)/python -m scripts.translations

setup: .venv/installed  ## Install everything into .venv

$(BIN)/uv:
	@test -n "$(PYTHON)" || { echo "MKQ needs Python 3.11 or 3.12. Install one, or name it: make PYTHON=..."; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.14.0

.venv/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable . --group headless --group dev
	@touch $@
