PYTHON ?= python3
BIN := .venv/bin

.PHONY: run classroom site check test benchmark

run: .venv/ready-to-run
	$(BIN)/streamlit run app.py $(FLAGS)

# Lets the local network in: see docs/classroom.md.
classroom: .venv/ready-to-run
	$(BIN)/python -m threecoin.hosts.streamlit.launch --classroom $(FLAGS)

# Writes site/, for any file host: see docs/classroom.md.
site: .venv/ready-to-build node_modules
	$(BIN)/python -m threecoin.hosts.site.build site

# Everything that needs no browser.
check: .venv/ready-to-test node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --ignore tests/browser

test: check site
	$(BIN)/python -m tests.chromium
	$(BIN)/python -m tests.firefox
	$(BIN)/python -m tests.network
	$(BIN)/pytest --numprocesses auto --maxprocesses 2 tests/browser

benchmark: .venv/ready-to-test node_modules
	$(BIN)/python -m tests.chromium
	$(BIN)/python -m benchmarks $(PARTS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("threecoin needs Python 3.11 or later, \
	and this is %d.%d. Install a newer one and name it: make run PYTHON=python3.12" % sys.version_info[:2])'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

node_modules: package.json | $(BIN)/python
	@command -v npm >/dev/null || $(BIN)/python -c 'from tests.chromium import apt_install; apt_install("npm")'
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

.venv/ready-to-run: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/ready-to-build: requirements.txt requirements-site.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-site.txt
	touch $@

.venv/ready-to-test: requirements.txt requirements-site.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
