PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test benchmark

run: .venv/ready-to-run
	$(BIN)/streamlit run app.py $(FLAGS)

test: .venv/ready-to-test
	$(BIN)/python -m tests.chromium
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

benchmark: .venv/ready-to-test
	$(BIN)/python -m tests.chromium
	$(BIN)/python -m benchmarks $(PARTS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/ready-to-run: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/ready-to-test: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
