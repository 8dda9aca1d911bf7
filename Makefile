PYTHON ?= python3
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

# Any Python can fetch uv. uv then finds one that pyproject.toml allows, or downloads it.
$(BIN)/uv:
	$(PYTHON) -m venv --clear .venv/bootstrap
	.venv/bootstrap/bin/pip install --quiet uv==0.14.0
	.venv/bootstrap/bin/uv venv --quiet --allow-existing $(if $(filter python3,$(PYTHON)),,--python $(PYTHON)) .venv
	.venv/bootstrap/bin/uv pip install --quiet --python $(BIN)/python pip uv==0.14.0
	rm -r .venv/bootstrap

.venv/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable . --group headless --group dev
	@touch $@
