"""The shipped model against a readability formula, and as a command."""

import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice

import numpy as np
import textstat

import barec
from barec_dev.benchmarks.commands import timed
from barec_dev.testing.checks import scratch


def against_formula(sentences: Sequence[str], rounds: int = 5) -> list[dict[str, object]]:
    """Each side's median seconds on the same list, taken in turns. Both have loaded what they need."""
    sides: dict[str, Callable[[Sequence[str]], object]] = {
        "barec.grade": barec.grade,
        "textstat's osman": lambda some: [textstat.osman(text) for text in some],
    }
    times: dict[str, list[float]] = {name: [] for name in sides}
    for some in [sentences[:2], *[sentences] * rounds]:
        for name, side in sides.items():
            start = time.perf_counter()
            side(some)
            times[name].append(time.perf_counter() - start)
    medians = {name: float(np.median(found[1:])) for name, found in times.items()}
    ours = medians["barec.grade"]
    return [{"by": name, "sentences": len(sentences), "seconds": s, "ratio": s / ours} for name, s in medians.items()]


def as_command(sentences: Sequence[str], sizes: Sequence[int]) -> list[dict[str, object]]:
    """`barec grade --format csv` on a text file of so many lines, from a cold start."""
    path, found = scratch() / "text.txt", []
    for size in sizes:
        path.write_text("\n\n".join(islice(cycle(sentences), size)), encoding="utf-8")
        cost = timed("grade", path, "--format", "csv")
        found.append({"sentences": f"{size:,}", "seconds": cost.seconds, "megabytes": cost.megabytes})
    return found
