"""Ten lines of scikit-learn, which any recipe for classes has to beat, and the paired comparison with them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

import barec
from barec.data.folds import Ties
from barec.pipeline.bootstrap import Draws, bootstrap, difference, side_by_side
from barec.tasks.classes.kind import Classes
from barec_dev.testing.checks import scratch

RESAMPLES = 4000


def baseline(texts: Sequence[str], labels: Sequence[object] | np.ndarray, new: Sequence[str]) -> np.ndarray:
    """The labels of `new`, by balanced logistic regression on the tf-idf of words and characters."""
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )
    model = make_pipeline(features, LogisticRegression(C=10, class_weight="balanced", max_iter=1000))
    return np.asarray(model.fit(texts, labels).predict(new))


def against_baseline(
    train: pl.DataFrame, new: pl.DataFrame, recipe: str = "", seed: int = 0
) -> tuple[float, float, Draws]:
    """The macro-F1 on `new` of the baseline and of a recipe that trains by folds, and the recipe's paired gain.

    Both tables have the columns `text` and `label`, as strings. One `seed` draws the same resamples of the same texts.
    """
    result = barec.run({"train": train, "validation": new}, task="classes", recipe=recipe, out=scratch())
    assert result.metrics["tuned_on"] == "train", "The recipe was tuned on the rows that it is scored on."
    theirs = baseline(train["text"].to_list(), train["label"].to_list(), new["text"].to_list())
    ours = result.predictions["validation"]["label"].cast(pl.String)

    labels = tuple(train["label"].unique().sort())
    f1 = Classes({"label": labels}).statistics()["macro_f1"]
    gold, *both = (np.array([[labels.index(label), 0] for label in each]) for each in (new["label"], theirs, ours))
    sums = [f1.row_sums(gold, predicted) for predicted in both]
    gain = bootstrap(difference(f1), side_by_side(sums), Ties(texts=new["text"].to_list()), RESAMPLES, seed)
    before, after = (float(f1.value(each.sum(axis=0))) for each in sums)
    return before, after, replace(gain, is_difference=True)


def mean_gain(gains: Sequence[Draws]) -> Draws:
    """The mean over targets, resample by resample. Targets that share rows must share a seed, and others must not."""
    fewest = min(gains, key=lambda gain: gain.units.effective)
    value, draws = np.mean([gain.value for gain in gains]), np.mean([gain.draws for gain in gains], axis=0)
    return replace(fewest, value=float(value), draws=draws)
