"""Every command and public function on an invented corpus, each in a process of its own."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

import barec
from barec_dev.benchmarks.commands import Cost, cost, timed


def commands(folder: Path) -> dict[str, list[object]]:
    """Each command's arguments, on the files of `write_invented`."""
    lines: dict[str, list[object]] = {"grade": ["grade", folder / "gold.csv", "--format", "csv"]}
    for kind, corpus, suffix in (("ordinal", "table", "csv"), ("classes", "table", "csv"), ("spans", "conll", "txt")):
        label = {"ordinal": ["--levels", "19"], "classes": ["--label", "Band"], "spans": []}[kind]
        gold, a, b = (folder / f"{name}.{suffix}" for name in ("gold", "a", "b"))
        data = ["--data", folder / corpus, *label, "--out"]
        if kind != "spans":  # whose every recipe trains an encoder
            lines[f"run, {kind}"] = lines[f"run again, {kind}"] = ["run", *data, folder / f"run-{kind}"]
        lines[f"blend, {kind}"] = ["blend", "--members", folder / "members" / kind, *data, folder / f"blend-{kind}"]
        lines[f"score, {kind}"] = ["score", a, "--gold", gold, *label]
        lines[f"compare, {kind}"] = ["compare", a, b, "--gold", gold, *label]
    return lines


def _pool(rows: pl.DataFrame) -> Any:
    return barec.blending.Pool({"a": rows["score"].to_numpy(), "b": rows["Sentence"].str.len_chars().to_numpy()})


FUNCTIONS: dict[str, Callable[[pl.DataFrame], object]] = {
    "barec.grade": lambda rows: barec.grade(rows["Sentence"]),
    "text.word": lambda rows: barec.text.word(rows["Sentence"]),
    "official_qwk": lambda rows: barec.metrics.official_qwk(rows["Level"], rows["guess"]),
    "fold_qwk": lambda rows: barec.metrics.fold_qwk(rows["Level"], rows["guess"]),
    "OptimizedRounder": lambda rows: (
        barec.rounder.OptimizedRounder().fit(rows["score"], rows["Level"]).predict(rows["score"])
    ),
    "nested_oof_qwk": lambda rows: barec.rounder.nested_oof_qwk(rows["score"], rows["Level"], rows["Document"]),
    "Ensemble": lambda rows: barec.blending.Ensemble().fit(pool := _pool(rows), rows["Level"]).predict(pool),
}


# A function's time leaves out reading the rows and its first call's imports. Its memory is that of the whole process.
def call(name: str, folder: Path) -> None:
    """Call one function on all the rows, and leave its CPU seconds in a file."""
    rows = pl.read_csv(folder / "gold.csv").with_columns(guess=pl.read_csv(folder / "a.csv")["Level"])
    rows = rows.with_columns(score=pl.col("guess") + pl.col("ID").sin())
    FUNCTIONS[name](rows.head(200))
    start = time.process_time()
    FUNCTIONS[name](rows)
    (folder / "seconds").write_text(str(time.process_time() - start))


def costs(folder: Path) -> Iterator[tuple[str, Cost]]:
    """Each command's cost, and then each function's."""
    for name, arguments in commands(folder).items():
        yield name, timed(*arguments)
    for name in FUNCTIONS:
        code = f"from barec_dev.benchmarks.scale import Path, call; call({name!r}, Path({str(folder)!r}))"
        whole = cost(sys.executable, "-c", code)
        yield name, replace(whole, cpu_seconds=float((folder / "seconds").read_text()))
