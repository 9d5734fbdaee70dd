PYTHON ?= python3
VERSION := $(shell cat .python-version)
SAMPLES ?= 400
BIN := .venv/bin
UV := _build/uv/bin/uv
# Notebook kernels are found on PATH.
export PATH := $(CURDIR)/$(BIN):$(PATH)

SOURCES := benchmarks/page.py benchmarks/results book notebooks src _config.yml _toc.yml constraints.txt
# Dated when the last good build began.
BUILT := _build/built

# Two installs into .venv must not run at once.
.NOTPARALLEL:
.PHONY: book site kit page lab test test-browser validate bench lock

book: .venv/has-book
	rm -rf $(BUILT) _build/html _build/.doctrees _build/jupyter_execute
	@mkdir -p _build && touch _build/begun
	$(BIN)/jupyter-book build . --all -W -n --keep-going
	@mv _build/begun $(BUILT)

# Builds the site, unless the last build is newer than every source.
site:
	@test -f $(BUILT) -a -d _build/html && \
	  test -z "$$(find $(SOURCES) -name __pycache__ -prune -o -type f -newer $(BUILT) -print)" || \
	  $(MAKE) book

kit: .venv/has-kit site
	$(BIN)/python -m kit

# make page PAGE=notebooks/deleting-and-filling.ipynb
page: .venv/has-book
	@$(BIN)/python scripts/preview.py "$(PAGE)"

lab: .venv/has-lab
	$(BIN)/jupyter lab --LabApp.extra_labextensions_path=book/_lab --LabApp.default_url=/lab/tree/notebooks

test: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

test-browser: .venv/has-test site
	$(BIN)/pytest tests/browser

validate: .venv/has-book .venv/has-benchmarks
	$(BIN)/python benchmarks/validate.py --samples $(SAMPLES)

bench: .venv/has-test .venv/has-benchmarks
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/build.py

# Pin the newest versions that pyproject.toml allows, for every platform.
lock: $(UV)
	{ echo "# Made from pyproject.toml by 'make lock'."; \
	  $(UV) pip compile --quiet pyproject.toml --all-extras --universal \
	    --python-version $(VERSION) --no-header --no-annotate; } > _build/constraints.txt
	mv _build/constraints.txt constraints.txt

# Installs one of the extras in pyproject.toml, at the locked versions.
.venv/has-%: constraints.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < tuple(map(int, "$(VERSION)".split("."))) and "Python $(VERSION) or newer is needed: try make PYTHON=python$(VERSION)")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	@touch $@

$(UV):
	$(PYTHON) -m venv _build/uv
	_build/uv/bin/pip install --quiet uv
