"""Each function times one of barec's measurements beside the usual way of doing it, on simulated members."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl
from sklearn.metrics import cohen_kappa_score

from barec.analysis.decoding import endgame
from barec.analysis.noise import GRIDS, fold_noise, grid_noise
from barec.analysis.ranking import error_correlations, seat_table, selection_study
from barec.analysis.study import ScoredRows
from barec.data.folds import document_folds
from barec.metrics import Floats, Ints, statistics
from barec.pipeline.bootstrap import interval
from barec.rounder import OptimizedRounder, cut, grid_cutpoints
from barec_dev.testing.simulated import simulated

# Times are the process's CPU time, so that other work on the machine counts for little; use one BLAS thread. Work that
# takes under a second is repeated for about a second, and the median is kept. Every table has the same columns, and
# `ratio` is a row's time over the first row's, which is barec's.
VALIDATION_ROWS = 7310
sklearn_qwk = partial(cohen_kappa_score, weights="quadratic")


def seconds(work: Callable[[], object], budget: float = 1) -> float:
    """The median CPU time of as many calls as fit in the budget, and of at least one."""
    times: list[float] = []
    while len(times) < 1 or (sum(times) < budget and len(times) < 200):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times))


def side_by_side(job: str, *methods: tuple[str, float, str]) -> pl.DataFrame:
    """A table of methods, each with its seconds and a note on how they were taken."""
    table = pl.DataFrame(methods, ["method", "seconds", "note"], orient="row")
    return table.select(
        pl.lit(job).alias("job"), "method", "seconds", (pl.col("seconds") / methods[0][1]).alias("ratio"), "note"
    )


def blended(rows: int) -> tuple[Floats, ScoredRows]:
    """Simulated rows and their members' mean score."""
    made = ScoredRows(*simulated(rows, members=2))
    return np.mean(list(made.pool.scores.values()), axis=0), made


def rounder_against_grid(rows: int = VALIDATION_ROWS, points: int = 300) -> pl.DataFrame:
    """The exact rounder, and the published grid search with scikit-learn scoring each candidate."""
    score, made = blended(rows)
    return side_by_side(
        f"Fit cutpoints on {rows:,} rows",
        ("exact rounder", seconds(lambda: OptimizedRounder().fit(score, made.y)), ""),
        (
            "grid search, scikit-learn",
            seconds(lambda: grid_cutpoints(score, made.y, 19, points, sklearn_qwk), 0),
            f"{points} points",
        ),
    )


def rounder_against_argsort(rows: int = 1_000_000) -> pl.DataFrame:
    """The exact rounder, and the one sort that it cannot do without."""
    score, made = blended(rows)
    return side_by_side(
        f"Fit cutpoints on {rows:,} rows",
        ("exact rounder", seconds(lambda: OptimizedRounder().fit(score, made.y)), ""),
        ("np.argsort alone", seconds(lambda: np.argsort(score)), ""),
    )


#  The slow loops repeat identical work, so a part of them is timed and scaled up, and the table says so.
def sklearn_loop(y: Ints, pred: Ints, groups: Ints | None, resamples: int) -> list[float]:
    """The usual bootstrap: gather a resample's rows and call scikit-learn."""
    rng, found = np.random.default_rng(0), []
    members = [] if groups is None else [np.flatnonzero(groups == group) for group in np.unique(groups)]
    for _ in range(resamples):
        picks = rng.integers(len(members) or len(y), size=len(members) or len(y))
        rows = np.concatenate([members[pick] for pick in picks]) if members else picks
        found.append(sklearn_qwk(y[rows], pred[rows]))
    return found


def bootstrap_against_loop(rows: int = VALIDATION_ROWS, resamples: int = 10_000) -> pl.DataFrame:
    """A document interval from per-document sums, and from a loop over scikit-learn's kappa."""
    score, made = blended(rows)
    pred, qwk, timed = OptimizedRounder().fit(score, made.y).predict(score), statistics()["qwk"], max(1, resamples // 5)
    loop = seconds(lambda: sklearn_loop(made.y, pred, made.groups, timed), 0) * resamples / timed
    return side_by_side(
        f"{resamples:,} document resamples of {rows:,} rows",
        ("per-document sums", seconds(lambda: interval(qwk, made.y, pred, made.groups, resamples)), ""),
        ("loop over scikit-learn", loop, f"{timed:,} resamples timed, and scaled"),
    )


# Both sides of the noise study answer the same three questions: how QWK moves over eight grid resolutions, over
# resampled test rows with frozen cutpoints, and over fold seeds. The published way runs the grid search, scored by
# scikit-learn, for every grid and every fold. Ours fits exact cutpoints in the folds.
def noise_against_published(
    rows: int = VALIDATION_ROWS, resamples: int = 2000, fold_seeds: int = 5, points: int = 300
) -> pl.DataFrame:
    """The noise study, tuned on `rows` rows and scored on as many. `points` is the published search's grid."""
    scores, made = blended(2 * rows)
    tuning, scored = made.take(np.arange(rows)), made.take(np.arange(rows, 2 * rows))
    score, new_score = scores[:rows], scores[rows:]
    fitting = document_folds(tuning.groups, tuning.y) != 0

    def ours() -> None:
        grid_noise(tuning, score, scored, new_score)
        interval(
            statistics()["qwk"], scored.y, OptimizedRounder().fit(score, tuning.y).predict(new_score), None, resamples
        )
        fold_noise(tuning, score, fold_seeds)

    pred = cut(new_score, grid_cutpoints(score, tuning.y, 19, points))
    published = (
        len(GRIDS) * seconds(lambda: grid_cutpoints(score, tuning.y, 19, points, sklearn_qwk), 0)
        + 5
        * fold_seeds
        * seconds(lambda: grid_cutpoints(score[fitting], tuning.y[fitting], 19, points, sklearn_qwk), 0)
        + seconds(lambda: sklearn_loop(scored.y, pred, None, resamples), 0)
    )
    return side_by_side(
        f"Noise study: {len(GRIDS)} grids, {resamples:,} row resamples, {fold_seeds} fold seeds",
        ("exact cutpoints", seconds(ours), ""),
        (
            "published procedure",
            published,
            f"1 of {len(GRIDS)} grids and 1 of {5 * fold_seeds} folds timed, and scaled",
        ),
    )


def endgame_time(rows: int = VALIDATION_ROWS, members: int = 8) -> pl.DataFrame:
    """Every blender, nested, with corrected intervals."""
    made = ScoredRows(*simulated(rows, members))
    return side_by_side(
        f"Endgame: {members} members, {rows:,} rows",
        ("all variants, nested", seconds(lambda: endgame(made), 0), ""),
    )


def ranking_time(rows: int = VALIDATION_ROWS, members: int = 172) -> pl.DataFrame:
    """All that `analysis/fleet.ipynb` computes."""
    made = ScoredRows(*simulated(rows, members))
    taken = seconds(lambda: [study(made) for study in (seat_table, error_correlations, selection_study)], 0)
    return side_by_side(
        f"Ranking: {members} members, {rows:,} rows", ("scores, correlations, leave-one-out, selection", taken, "")
    )
