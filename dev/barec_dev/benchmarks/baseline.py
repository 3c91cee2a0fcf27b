"""Ten lines of scikit-learn, which any recipe for classes has to beat, and the paired comparison with them.

Tables have the columns `text` and `label`, as strings.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped, unused-ignore]

import barec
from barec.data.folds import Ties
from barec.pipeline.bootstrap import Draws, bootstrap, difference, side_by_side
from barec.tasks.classes.metrics import Scoring
from barec_dev.testing.checks import scratch

RESAMPLES = 4000
System = Callable[[pl.DataFrame, pl.DataFrame], Sequence[str]]  # learns from one table, and labels another


def baseline(train: pl.DataFrame, new: pl.DataFrame) -> list[str]:
    """Balanced logistic regression on the tf-idf of words and characters."""
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )
    model = make_pipeline(features, LogisticRegression(alpha=0.1, class_weight="balanced", max_iter=1000))
    return list(model.fit(train["text"].to_list(), train["label"].to_list()).predict(new["text"].to_list()))


def by_recipe(toml: str = "", out: Path | None = None) -> System:
    """A whole `barec.run`, with the recipe that has this text, or else the default. It reuses members in `out`."""

    def system(train: pl.DataFrame, new: pl.DataFrame) -> list[str]:
        recipe: Path | str = ""
        if toml:
            (recipe := scratch() / "recipe.toml").write_text(toml, encoding="utf-8")
        data = {"train": train, "validation": new}
        result = barec.run(data, task="classes", recipe=recipe, out=out or scratch())
        assert result.metrics["tuned_on"] == "train", "The recipe was tuned on the rows that it is scored on."
        return result.predictions["validation"]["label"].cast(pl.String).to_list()

    return system


def gain(
    texts: Sequence[str], gold: Sequence[str], before: Sequence[str], after: Sequence[str], seed: int = 0
) -> tuple[float, Draws]:
    """The macro-F1 of `before`, and the paired gain of `after`. One `seed` draws the same resamples."""
    labels, numbers = np.unique([gold, before, after], return_inverse=True)
    f1 = Scoring({"label": labels.tolist()}).statistics()["macro_f1"]
    y, *both = (np.column_stack([each, np.zeros_like(each)]) for each in numbers.reshape(3, -1))
    sums = side_by_side([f1.row_sums(y, predicted) for predicted in both])
    found = bootstrap(difference(f1), sums, Ties(texts=list(texts)), RESAMPLES, seed)
    return f1(y, both[0]), replace(found, is_difference=True)


def mean_gain(gains: Sequence[Draws]) -> Draws:
    """The mean over targets, resample by resample. Targets that share rows must share a seed, and others must not."""
    fewest = min(gains, key=lambda each: each.units.effective)
    value, draws = np.mean([each.value for each in gains]), np.mean([each.draws for each in gains], axis=0)
    return replace(fewest, value=float(value), draws=draws)


@dataclass(frozen=True)
class Outcome:
    macro_f1: float
    gain: Draws  # over the baseline
    seconds: float  # of one core


def contest(train: pl.DataFrame, new: pl.DataFrame, systems: Mapping[str, System], seed: int) -> dict[str, Outcome]:
    """How the baseline and each of the systems do on `new`."""
    said, outcomes = {}, {}
    for name, system in {"baseline": baseline, **systems}.items():
        start = time.process_time()
        with threadpool_limits(1):
            said[name] = system(train, new)
        seconds = time.process_time() - start
        before, found = gain(new["text"].to_list(), new["label"].to_list(), said["baseline"], said[name], seed)
        outcomes[name] = Outcome(before + found.value, found, seconds)
    return outcomes
