BIN := .venv/bin

.PHONY: demo test setup

demo: setup
	$(BIN)/ullgram demo

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/pytest -n auto

setup: .venv/installed

.venv/installed: pyproject.toml tools/setup.sh
	tools/setup.sh
	touch $@
