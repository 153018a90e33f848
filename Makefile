ifeq ($(OS),Windows_NT)
$(error Tanzaku does not run on Windows itself. Install it in WSL 2)
endif

PORT ?= 8000
BIN := .venv/bin
# Checks load the settings, and must not touch the real data folder.
SCRATCH := TANZAKU_HOME=.venv/scratch
# One thread for each test process. The tests start many, so bytecode is always cached.
TEST_ENV := OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=
PYTEST := $(TEST_ENV) $(BIN)/pytest --numprocesses 2 --dist worksteal
CATALOGUE := editorapp/locale/ja/LC_MESSAGES/django

.PHONY: run test test-quick test-slow test-stack test-wheel gpu lint lint-js messages setup

run: setup
	@exec $(BIN)/python manage.py run --port "$(PORT)" $(if $(ARTICLES),--articles "$(ARTICLES)")

# Side by side, since mypy uses only one core.
test: setup
	@$(MAKE) --no-print-directory --jobs 2 lint test-quick

test-quick: setup
	$(PYTEST) -m "not slow"

test-slow: setup
	$(PYTEST) -m slow

# Needs PostgreSQL, PgBouncer and Redis installed. It starts servers of its own, and stops them.
test-stack: setup
	TEST_STACK=1 $(PYTEST)

# Installs the wheel, with only what it declares, in a new environment outside the checkout.
test-wheel: setup
	set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir "$$work" .; \
	$(BIN)/python -m venv "$$work/venv"; \
	"$$work/venv/bin/python" deploy/cpu_torch.py; \
	"$$work/venv/bin/pip" install --quiet --no-compile --constraint requirements.txt "$$work"/*.whl; \
	TEST_VENV="$$work/venv" $(TEST_ENV) $(BIN)/pytest tests/browser/installed.py

# The CUDA tests and the benchmark, in the environment of $(PYTHON), which needs no web packages.
gpu: GPU_PYTHON = $(or $(PYTHON),$(wildcard $(BIN)/python),python3)
gpu:
	$(GPU_PYTHON) -m pytest -c tests/gpu/pytest.ini tests/gpu
	$(GPU_PYTHON) -m benchmarks.drafting times $(ARTICLES) $(if $(RETRAIN),--retrain "$(RETRAIN)")
	$(GPU_PYTHON) -m benchmarks.drafting counts $(ARTICLES) $(if $(RETRAIN),--retrain "$(RETRAIN)")

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(SCRATCH) $(BIN)/python manage.py makemigrations --check --dry-run

lint-js: node_modules/.package-lock.json
	npm run --silent lint

setup: .venv/installed

.venv/installed: requirements.txt
	@PYTHON="$(PYTHON)" sh deploy/make_venv.sh
	$(BIN)/python deploy/cpu_torch.py
	$(BIN)/pip install --requirement requirements.txt
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

# Collects new messages and compiles the catalogue. Needs GNU gettext.
messages: setup
	$(SCRATCH) $(BIN)/python manage.py makemessages --locale ja --no-location --no-wrap \
		--no-obsolete --ignore node_modules --ignore tests
	msgfmt --check-format -o $(CATALOGUE).mo $(CATALOGUE).po
