"""Train the shipped model, and measure its twin:  python scripts/model.py DATA

DATA is a folder of BAREC's splits, or `hub`. The twin is a run of the `grader` recipe, which learns from train
alone, so it can be measured on test. The shipped model learns from every labelled split, and its decoder is fitted out
of fold.
"""

import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

import barec
from barec.core.errors import BarecError
from barec.core.files import atomic
from barec.grading.levels import SHIPPED, LevelPresenter, arabic_judge
from barec.members.folds import Folds, fit_folds, load_folds
from barec.members.store import Member
from barec.members.updating import train_member
from barec.pipeline.bootstrap import interval
from barec.pipeline.recipe import load_recipe
from barec.pipeline.system import save_system
from barec.rounder import OptimizedRounder
from barec.tasks.corpus import Corpus

FOLDS = 6


def report(corpus: Corpus, name: str, levels: np.ndarray, more: str = "") -> None:
    gold, groups = corpus.targets("test"), corpus.splits["test"].groups
    qwk = interval(corpus.task.statistics()["qwk"], gold, levels, groups)
    exact, distance = (levels == gold).mean(), np.abs(levels - gold).mean()
    spread = f"{100 * qwk.low:.1f} to {100 * qwk.high:.1f}"
    print(f"{name}: QWK {100 * qwk.value:.1f} ({spread}), {exact:.1%} exact, distance {distance:.2f}{more}")


def measure_twin(data: str, corpus: Corpus, out: Path) -> None:
    """Its grades on test, floors and all."""
    gold, test = corpus.targets("test"), corpus.splits["test"].rows
    for decoder in ("", "qwk"):
        barec.run(data, recipe="grader", decoder=decoder, out=out)
        said = LevelPresenter(corpus.task).described_by(arabic_judge(folder=out), test)
        covered = np.mean((said["low"] <= gold) & (gold <= said["high"]))
        report(
            corpus,
            f"twin, {decoder or 'default'} decoder",
            np.array(said["level"]),
            f"; the range covers {covered:.1%}",
        )


def measure_baselines(corpus: Corpus) -> None:
    """Sentence length alone, and a ridge regression on TF-IDF and length. Their cutpoints are tuned on validation."""
    texts = {name: corpus.splits[name].rows["text"].to_list() for name in ("train", "validation", "test")}
    length = FunctionTransformer(lambda some: np.log1p([[len(text.split())] for text in some]))
    tfidf = partial(TfidfVectorizer, sublinear_tf=True, strip_accents="unicode")
    counts = tfidf(), tfidf(analyzer="char_wb", ngram_range=(2, 5))
    ridge = make_pipeline(make_union(*counts, length), Ridge(3)).fit(texts["train"], corpus.targets("train"))
    for name, score in {"length alone": lambda some: length.transform(some)[:, 0], "ridge": ridge.predict}.items():
        rounder = OptimizedRounder().fit(score(texts["validation"]), corpus.targets("validation"))
        report(corpus, name, rounder.predict(score(texts["test"])))


def ship(corpus: Corpus, work: Path) -> None:
    recipe, task, train = load_recipe("grader"), corpus.task, corpus.splits["train"]
    (spec,) = recipe.members
    labelled = [split.rows for split in corpus.splits.values() if split.label_name]
    rows = replace(train, rows=pl.concat(labelled, how="diagonal"))
    pooled = replace(corpus, splits={"train": rows, "validation": rows.take(np.arange(0), "validation")})

    folds = Folds.of(task, rows, FOLDS)
    fit_folds(spec, task, folds, work / "folds", work, None)
    scores, _ = load_folds(spec, task, work / "folds", FOLDS)(folds.held_out)
    ensemble, pool = task.ensemble(recipe.blending.options(), pooled.counts), task.pool({spec.name: scores})
    ensemble.fit(pool, gold := task.targets(folds.held_out))
    print("Out of fold:", task.scores(gold, ensemble.predict(pool)))

    member = train_member(spec, pooled, work / "all", work / "none").rename(work / spec.name)
    with atomic(SHIPPED) as draft:
        save_system(draft, [Member.open(member)], ensemble, pooled, rows)


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as folder:
            corpus = load_recipe("grader").corpus(sys.argv[1])
            ship(corpus, Path(folder))
            measure_twin(sys.argv[1], corpus, Path(folder, "twin"))
            measure_baselines(corpus)
    except BarecError as error:
        sys.exit(str(error))
