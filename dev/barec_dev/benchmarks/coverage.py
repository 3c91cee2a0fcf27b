"""Whether the paired intervals hold, in a made-up world where the true difference between two systems is known."""

import numpy as np
import polars as pl

from barec.metrics import Floats, Ints, qwk_from_sums, qwk_sums, statistics
from barec.pipeline.bootstrap import compare


# Documents differ in length and difficulty, and each system has a bias of its own on each document.
def two_systems(documents: int, rng: np.random.Generator) -> tuple[Ints, Ints, Ints, Ints]:
    """Gold levels, a system, a slightly better one and the rows' documents."""
    groups = np.repeat(np.arange(documents), 2 + rng.geometric(1 / 33, documents))

    def effect(of_document: float, of_row: float) -> Floats:
        return rng.normal(0, of_document, documents)[groups] + rng.normal(0, of_row, len(groups))

    truth = 10.5 + effect(2, 2.5)
    shared = truth + effect(0.6, 1.4)
    latent = truth, shared + effect(0.3, 0.8), shared + effect(0.3, 0.7)
    y, a, b = (np.clip(np.rint(each), 1, 19).astype(np.int64) for each in latent)
    return y, a, b, groups


# The true difference is the one over 100,000 documents, whose own error is a twentieth of a 200-document sample's.
def coverage(simulations: int = 2000, documents: int = 200, resamples: int = 1000, seed: int = 0) -> pl.DataFrame:
    """How often the paired 95% interval holds the true difference, by what is resampled."""
    rng, qwk, totals = np.random.default_rng(seed), statistics()["qwk"], np.zeros((2, 6))
    for _ in range(100):
        y, *systems, _ = two_systems(1000, rng)
        totals += [qwk_sums(y, pred).sum(axis=0) for pred in systems]
    truth, trials = np.diff(qwk_from_sums(totals)).item(), []
    for simulation in range(simulations):
        y, a, b, groups = two_systems(documents, rng)
        for each in (groups, None):
            found = compare(qwk, y, a, b, each, resamples, seed + simulation)
            trials.append(
                {"unit": found.unit, "coverage": found.low <= truth <= found.high, "width": found.high - found.low}
            )
    table = pl.DataFrame(trials).group_by("unit", maintain_order=True).mean()
    return table.with_columns(truth=truth, simulations=simulations, resamples=resamples, seed=seed)
