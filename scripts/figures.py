"""Run the analysis notebooks on real data, and write outputs/figures/ and outputs/tables/.

With BAREC_TESTDATA set:  python scripts/figures.py [NOTEBOOK ...]

Each notebook keeps its default parameters, and the outputs of this run (on barec-pool, where it runs on two corpora).
`benchmarks` runs only when it is named.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
import papermill

from barec.core.console import say
from barec.core.errors import BarecError, check_choice
from barec.core.files import atomic
from barec.pipeline.recipe import load_recipe
from barec_dev.testing.checks import testdata

ROOT = Path(__file__).resolve().parent.parent
FLEET = Path("outputs/barec-mini/members")
PRIOR = load_recipe("fleet14").blending.prior  # the official training counts, which barec-pool comes without
# Each notebook's further parameters, on the pool and on our own fleet. The simulations need running only once.
NOTEBOOKS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "noise_floor": ({"prior": PRIOR, "simulations": 2000}, {"simulations": 0}),
    "decoders": ({"prior": PRIOR, "repeats": 100}, {"repeats": 100}),
    "endgame": ({}, {}),
    "fleet": ({}, {}),
    "errors": ({"mistakes": 0}, {"mistakes": 0}),  # stored outputs must hold no text of the corpus
}
# The notebooks that run on one corpus: its name, and their further parameters.
ONCE: dict[str, tuple[str, dict[str, Any]]] = {
    "baseline": ("", {"out": "outputs"}),  # it reads three corpora
    "protocol": ("adab", {"out": "outputs"}),
    "morphoarabia": (
        "barec-mini",
        {"plain": FLEET / "minilm-reg-word-s42", "hybrid": FLEET / "minilm-hybrid-reg-word-s42"},
    ),
    "adabeval": ("adab", {"out": "outputs/runs/adabeval-cpu"}),
    "stargazers": ("arsarcasm", {"run": "outputs/runs/stargazers-cpu", "out": "outputs"}),
    "adaptner": ("wojood", {"out": "outputs/runs/adaptner-cpu"}),
    "relations": ("semeval2010", {"out": "outputs/runs/relations-cpu"}),
}


def execute(notebook: Path, **parameters: Any) -> list[Any]:
    """The notebook's cells after a run, without the cell of parameters that papermill adds."""
    say(f"{notebook.stem} {Path(parameters.get('data', '')).name}")
    parameters = {name: str(value) if isinstance(value, Path) else value for name, value in parameters.items()}
    with tempfile.TemporaryDirectory() as folder:
        run = papermill.execute_notebook(notebook, Path(folder) / "run.ipynb", parameters, progress_bar=False, cwd=ROOT)
    return [cell for cell in run.cells if "injected-parameters" not in cell.metadata.tags]


def store_outputs(notebook: Path, executed: list[Any]) -> None:
    """Copy the results of a run into the notebook, and nothing else: no path, time or note of progress."""
    book = nbformat.read(notebook, as_version=4)
    for cell, run in zip(book.cells, executed, strict=True):
        if cell.cell_type == "code":
            cell.outputs = [output for output in run.outputs if output.get("name") != "stderr"]
            for output in cell.outputs:
                if "execution_count" in output:
                    output.execution_count = None
    with atomic(notebook) as draft:
        nbformat.write(book, draft)


def once(name: str) -> dict[str, Any]:
    """The parameters of a notebook that runs on one corpus. A system's notebook trains what its run lacks."""
    if name == "benchmarks":
        return {"testdata": testdata("").resolve()}
    corpus, parameters = ONCE[name]
    return {"data": testdata(corpus).resolve(), **parameters}


def main(names: list[str]) -> None:
    for name in names:
        check_choice("notebook", name, [*NOTEBOOKS, *ONCE, "benchmarks"])
    pool, mini = testdata("barec-pool").resolve(), testdata("barec-mini").resolve()
    for name in names or [*NOTEBOOKS, *ONCE]:
        (notebook,) = (path for folder in ("analysis", "systems") for path in ROOT.glob(f"nbs/{folder}/{name}.ipynb"))
        if name not in NOTEBOOKS:
            store_outputs(notebook, execute(notebook, **once(name)))
            continue
        on_pool, on_fleet = NOTEBOOKS[name]
        store_outputs(notebook, execute(notebook, members=pool / "members", data=pool, out="outputs", **on_pool))
        *_, verdict = execute(notebook, members=FLEET, data=mini, out="outputs", **on_fleet)  # no notebook stores it
        print(*(output.get("text", "") for output in verdict.outputs), sep="", end="")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except BarecError as error:
        sys.exit(str(error))
