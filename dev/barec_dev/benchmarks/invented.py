"""Files of any size for timing, in which text does not simply repeat."""

from pathlib import Path

import numpy as np
import polars as pl

from barec.data.splits import Split
from barec.metrics import Ints
from barec.tasks.corpus import OFFICIAL_SIZES


# Each sentence takes the length and level of a real one, and words drawn from that level. One word in twenty gains two
# random letters, so the vocabulary keeps growing, as a real one does.
def invented_rows(split: Split, levels: Ints, n: int) -> pl.DataFrame:
    """`n` rows of `ID`, `Document`, `Sentence`, `Level` and `Band`, which is the level as one of three classes."""
    rng = np.random.default_rng(0)
    real = split.rows.select(words=pl.col("text").str.extract_all(r"\S+"), level=levels).sort("level")
    words = real.explode("words")
    like = real[rng.integers(len(real), size=n)]
    row = np.repeat(np.arange(n), like["words"].list.len())
    first, last = (np.searchsorted(words["level"], like["level"], side)[row] for side in ("left", "right"))
    letters = [chr(code) for code in range(0x628, 0x63B)]
    endings = pl.Series(["", *(first + second for first in letters for second in letters)])
    ending = rng.integers(1, len(endings), len(row)) * (rng.random(len(row)) < 0.05)
    drawn = pl.DataFrame(
        {"row": row, "word": words["words"].gather(rng.integers(first, last)) + endings.gather(ending)}
    )
    return (
        drawn.group_by("row", maintain_order=True)
        .agg(Sentence=pl.col("word").str.join(" "))
        .select(
            ID=pl.col("row") + 1,
            Document=pl.col("row") // 20,
            Sentence="Sentence",
            Level=like["level"],
            Band=pl.Series(["easy", "fair", "hard"]).gather(np.searchsorted([9, 12], like["level"])),
        )
    )


# For each kind of task there is a corpus in BAREC's proportions, four outside members, and all the rows as one gold
# file with two systems' predictions. An entity is any word of more than seven letters.
def _conll(rows: pl.DataFrame, found: pl.DataFrame) -> str:
    tagged = _tokens(rows).join(found, on=["id", "start"], how="left", maintain_order="left")
    lines = tagged.select("id", line=pl.col("token") + " " + ("B-" + pl.col("type")).fill_null("O") + "\n")
    return "\n".join(lines.group_by("id", maintain_order=True).agg(pl.col("line").str.join())["line"])


def _tokens(rows: pl.DataFrame) -> pl.DataFrame:
    tokens = rows.select(id=pl.int_range(1, pl.len() + 1), token=pl.col("Sentence").str.split(" "))
    return tokens.with_columns(start=pl.int_ranges(pl.col("token").list.len())).explode("token", "start")


def _entities(rows: pl.DataFrame, share: float = 1, seed: int = 0) -> pl.DataFrame:
    length = pl.col("token").str.len_chars()
    kind = pl.when(length % 2 == 0).then(pl.lit("ORG")).otherwise(pl.lit("GPE"))
    found = _tokens(rows).filter(length > 7).select("id", "start", end=pl.col("start") + 1, type=kind, score=0.9)
    return found.sample(fraction=share, seed=seed)


def _guesses(rows: pl.DataFrame, seed: int) -> dict[str, pl.DataFrame]:
    """One member's scores for each kind."""
    rng, bands = np.random.default_rng(seed), ("easy", "fair", "hard")
    shares = rng.dirichlet([1, 1, 1], len(rows)) * 0.7 + 0.3 * (rows["Band"].to_numpy()[:, None] == np.array(bands))
    return {
        "ordinal": rows.select(id="ID", score=pl.col("Level") + rng.normal(0, 2, len(rows))),
        "classes": rows.select(id="ID", **{f"p_{band}": shares[:, at] for at, band in enumerate(bands)}),
        "spans": _entities(rows, 0.8, seed),
    }


def write_invented(folder: Path, rows: pl.DataFrame) -> Path:
    """`table/` and `conll/`, `members/KIND/`, and `gold`, `a` and `b` as `.csv` and `.txt`."""
    ends = np.cumsum([0, *OFFICIAL_SIZES.values()]) * len(rows) // sum(OFFICIAL_SIZES.values())
    for corpus in ("table", "conll"):
        (folder / corpus).mkdir(parents=True)
    for name, start, end in zip(OFFICIAL_SIZES, ends, ends[1:], strict=False):
        (part := rows[int(start) : int(end)]).write_csv(folder / "table" / f"{name}.csv")
        # Without IDs, a short sentence that fell in the same place in two splits would be refused as a leak.
        signed = part.with_columns(pl.col("Sentence") + f" {name[:2]}")
        (folder / "conll" / f"{name}.txt").write_text(_conll(signed, _entities(part)), encoding="utf-8")
        for seed in range(4) if name != "train" else ():
            for kind, scores in _guesses(part, seed).items():
                scores.write_parquet(folder / "members" / kind / f"member{seed}" / f"{name}.parquet", mkdir=True)
    rows.write_csv(folder / "gold.csv")
    (folder / "gold.txt").write_text(_conll(rows, _entities(rows)), encoding="utf-8")
    for seed, system in enumerate("ab"):
        wrong = np.random.default_rng(seed).random(len(rows)) < 0.3
        guessed = pl.when(wrong).then(pl.col("Level", "Band").shuffle(seed)).otherwise(pl.col("Level", "Band"))
        rows.select("ID", guessed).write_csv(folder / f"{system}.csv")
        (folder / f"{system}.txt").write_text(_conll(rows, _entities(rows, 0.8, seed)), encoding="utf-8")
    return folder
