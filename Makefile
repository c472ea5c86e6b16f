# Prefer Python 3.12 or newer, from PATH or from pyenv, and fall back to python3, which may be 3.11.
# Each candidate is run, because a pyenv shim can be on PATH without working. Python 3.12 is the Space's version.
newer_pythons = python3 python3.12 python3.13 python3.14 "$${PYENV_ROOT:-$$HOME/.pyenv}"/versions/3.1[2-9]*/bin/python3
PYTHON ?= $(shell for python in $(newer_pythons); do \
  "$$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 12))' 2> /dev/null && echo "$$python" && exit; \
  done; echo python3)
BIN := .venv/bin
# gigatoken and tokie are only for speed, and have no wheels for musl.
left_out = $(if $(findstring musl,$(shell ldd --version 2>&1)),gigatoken tokie)
# uv is several times faster. pip is for networks that only its own settings can get through.
install = printf '%s\n' $(left_out) > .venv/left-out.txt; \
  $(BIN)/uv pip install -q --compile-bytecode --python $(BIN)/python -c requirements.txt --excludes .venv/left-out.txt -e $(1) \
  || $(BIN)/pip install -q -c requirements.txt -e $(1)

.PHONY: run test lint check-js stats requirements

run: .venv/.run
	$(BIN)/python app.py

# `make test WIDE=1`, which CI runs, adds the slow tests that tests/wide.txt describes.
# Tests start hundreds of processes. Where Python may not write bytecode, each would compile the source again.
test: .venv/.dev
	$(BIN)/python -m compileall -q tokenloupe tokenizers_registry compression
	$(BIN)/pytest -n auto --dist loadgroup $(if $(WIDE),,-m "not wide")

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-js: node_modules/.installed
	npm run --silent check

stats: .venv/.run
	$(BIN)/python compression/rebuild.py $$TOKENIZERS

# A Space adds gradio[oauth,mcp], so the pins must suit those extras too. On Python 3.15, they and genai-prices
# want different versions of pydantic.
requirements: .venv/.dev
	echo 'gradio[oauth,mcp]==$(shell sed -n "s/^sdk_version: //p" README.md); python_version < "3.15"' \
	  | $(BIN)/uv pip compile pyproject.toml - --universal --python-version 3.11 --no-annotate -q \
	    --custom-compile-command 'make requirements' -o requirements.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --disable-pip-version-check uv

.venv/.run: pyproject.toml requirements.txt | $(BIN)/uv
	$(call install,.)
	touch $@

.venv/.dev: pyproject.toml requirements.txt | $(BIN)/uv
	$(call install,'.[dev]')
	touch $@ .venv/.run

node_modules/.installed: package.json
	command -v npm > /dev/null || .ci/apt-install nodejs npm
	npm install --no-audit --no-fund --loglevel error
	touch $@
