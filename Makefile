PYTHON_VERSION := $(shell cat .python-version)
# Any python3 may be the default one, so look for the required version by name, then through uv.
PYTHON ?= $(shell python$(PYTHON_VERSION) -c 'import sys; print(sys.executable)' 2>/dev/null \
	|| uv python find --system $(PYTHON_VERSION) 2>/dev/null)
VENV := .venv
BIN := $(VENV)/bin
CREATED := $(VENV)/.created
INSTALLED := $(VENV)/.installed
DEV_INSTALLED := $(VENV)/.dev-installed
IN_PARALLEL := --numprocesses 2 --dist worksteal
COMPILE := uv pip compile --quiet --universal --python-version $(PYTHON_VERSION) --no-header --no-annotate

.PHONY: run test test-services test-stanza lint install lock

run: $(INSTALLED)
	@exec $(BIN)/levelshelf serve $(ARGS)

test: $(DEV_INSTALLED)
	$(BIN)/pytest $(IN_PARALLEL) -m "not services" $(ARGS)

# Runs the database tests and the `services` tests on a PostgreSQL and a Redis that it starts.
test-services: $(DEV_INSTALLED)
	$(BIN)/python -m tests.support.services $(IN_PARALLEL) $(ARGS)

# Installs Stanza and PyTorch (several GB on Linux). Without them, `make test` skips these tests.
test-stanza: $(DEV_INSTALLED)
	$(BIN)/pip install --constraint requirements.txt --editable ".[stanza]"
	$(BIN)/python -c "import stanza"
	$(BIN)/pytest -k stanza $(ARGS)

lint: $(DEV_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	LEVELSHELF_HOME=$(VENV)/home $(BIN)/mypy
	$(BIN)/lint-imports

install: $(DEV_INSTALLED)

# Needs uv. Run it after editing the dependencies; ARGS=--upgrade takes the latest releases.
lock:
	$(COMPILE) $(ARGS) pyproject.toml --group dev --output-file requirements-dev.txt
	$(COMPILE) --upgrade pyproject.toml --constraint requirements-dev.txt --output-file requirements.txt

$(CREATED): .python-version
	$(if $(PYTHON),,$(error Levelshelf needs Python $(PYTHON_VERSION): get it from python.org or with `uv python install $(PYTHON_VERSION)`))
	"$(PYTHON)" -m venv --clear $(VENV)
	touch $@

$(INSTALLED): $(CREATED) pyproject.toml requirements.txt
	$(BIN)/pip install --requirement requirements.txt
	$(BIN)/pip install --no-deps --editable .
	touch $@

$(DEV_INSTALLED): $(INSTALLED) requirements-dev.txt
	$(BIN)/pip install --requirement requirements-dev.txt
	touch $@
