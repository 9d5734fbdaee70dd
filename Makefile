PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/installed
# Notebook kernels are found on PATH.
export PATH := $(BIN):$(PATH)

.PHONY: book page test test-browser validate bench lab lock

book: $(READY)
	rm -rf _build/html _build/.doctrees _build/jupyter_execute
	$(BIN)/jupyter-book build . --all -W -n --keep-going

# make page PAGE=notebooks/deleting-and-filling.ipynb
page: $(READY)
	@test -f "$(PAGE)" || { echo "Name the page: make page PAGE=notebooks/explorer.ipynb"; exit 2; }
	BOOK_PREVIEW="$(PAGE)" $(BIN)/jupyter-book build . --all --path-output _build/preview -q
	@echo "Open _build/preview/_build/html/$(basename $(PAGE)).html"

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

# Tests the site that `make book` last built, and builds one if there is none.
test-browser: $(READY)
	test -f _build/html/index.html || $(MAKE) book
	$(BIN)/pytest tests/browser

validate: $(READY)
	$(BIN)/python benchmarks/validate.py

bench: $(READY)
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/build.py

lab: $(READY)
	$(BIN)/jupyter lab --LabApp.default_url=/lab/tree/notebooks

# Pin the newest versions that pyproject.toml allows, for every platform.
lock:
	$(PYTHON) -m venv _build/uv && _build/uv/bin/pip install --quiet uv
	{ echo "# Made from pyproject.toml by 'make lock'."; echo "-e ."; \
	  _build/uv/bin/uv pip compile --quiet pyproject.toml --all-extras --universal \
	    --python-version 3.11 --no-header --no-annotate; } > _build/requirements.txt
	mv _build/requirements.txt requirements.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	touch $@
