PYTHON ?= python3
BIN := .venv/bin
# Flags of the notebook cells to run as well: download, testdata, browser, slow.
FLAGS ?=
DATA ?= $(BAREC_TESTDATA)/barec-mini

.PHONY: run test test-slow lint lab figures benchmarks model ruler testdata

run: .venv/core  ## The main job on the bundled sample
	$(BIN)/barec run

test: .venv/all  ## Check that the export is current, then run every notebook
	$(BIN)/python scripts/test.py $(FLAGS)

test-slow: .venv/all  ## Kills, full disks, the oldest Python and dependencies, and a one-node Slurm (as root, with slurm-wlm and munge installed)
	cluster/with_slurm.sh $(BIN)/python scripts/test.py slow --flagged

lint: .venv/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lab: .venv/all
	$(BIN)/jupyter lab nbs/index.ipynb

figures: .venv/all testdata  ## Recompute the analyses, figures and tables
	$(BIN)/python scripts/figures.py

benchmarks: .venv/all testdata  ## Time everything again; give it a quiet machine
	$(BIN)/python scripts/figures.py benchmarks

model: .venv/core  ## Retrain the shipped model on DATA, which is a folder or hub
	$(BIN)/python scripts/model.py "$(DATA)"

ruler: .venv/core  ## Compute the ruler of reading matter again from DATA, which is a folder
	$(BIN)/python scripts/ruler.py "$(DATA)"

testdata:
	@test -d "$(BAREC_TESTDATA)" || { echo "Set BAREC_TESTDATA; see data/README.md." >&2; exit 1; }

.venv/core: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/all: .venv/core
	$(BIN)/pip install -q -e ".[train,morph,cluster,serve,dev]" -e dev
	touch $@
