"""Build barec/assets/words/knowledge.npz from wordfreq and XLM-R. It needs the train and dev extras, and the hub.

Stored members record the file's hash, and refuse any other. So a release that changes the file must keep the old one.
"""

import json
import re

import numpy as np
import polars as pl
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from wordfreq import get_frequency_dict

from barec.models.classical.knowledge import FILE, START, ZIPF_STEPS, Frequencies, spelling_codes
from barec.models.classical.parts import arrays_of, save_arrays
from barec.models.classical.words import hashes, stems
from barec.text import bare

ENCODER, DIMENSIONS = "FacebookAI/xlm-roberta-base", 64
RAREST, RAREST_FOREIGN = 1.3, 3.5  # Zipf values. Below the first, most of wordfreq's entries are typing errors


def counted(language: str) -> pl.DataFrame:
    """Each bare word, its commonest spelling, and the frequency of all its spellings."""
    found = get_frequency_dict(language)
    rows = pl.DataFrame({"spelt": list(found), "frequency": list(found.values()), "word": bare(found)})
    rows = rows.filter(pl.col("spelt").str.contains("^[\u0621-\u064a]+$") | (language != "ar"))
    rows = rows.filter(pl.col("word").str.contains("^[\u0621-\u064a]+$"))
    rows = rows.sort("frequency", "spelt", descending=True)
    return rows.group_by("word", maintain_order=True).agg(pl.first("spelt"), pl.sum("frequency"))


def common(rows: pl.DataFrame, rarest: float) -> pl.DataFrame:
    """The rows that are frequent enough, in the order of their hashes. Of two with one hash, the commoner stays."""
    rows = rows.with_columns(zipf=pl.col("frequency").log10().round(6) + 9, key=hashes(rows["word"]))
    rows = rows.filter(pl.col("zipf") >= rarest).sort("key", "zipf", "word")
    return rows.unique("key", keep="last", maintain_order=True)


def frequencies(rows: pl.DataFrame) -> Frequencies:
    return Frequencies(rows["key"].to_numpy(), (rows["zipf"] * ZIPF_STEPS).round().cast(pl.UInt8).to_numpy())


def piece_vectors() -> dict[str, np.ndarray]:
    """The encoder's Arabic pieces, longest first, and the main components of their input embeddings."""
    with open(hf_hub_download(ENCODER, "tokenizer.json"), encoding="utf-8") as file:  # noqa: PTH123
        pieces = [piece for piece, _ in json.load(file)["model"]["vocab"]]
    ids = [at for at, piece in enumerate(pieces) if re.fullmatch(f"{START}?[\u0621-\u064a]+", piece)]
    ids.sort(key=lambda at: -len(pieces[at]))
    with safe_open(hf_hub_download(ENCODER, "model.safetensors"), "np") as weights:
        table = weights.get_tensor("roberta.embeddings.word_embeddings.weight")[ids].astype(np.float64)
    left, lengths, _ = np.linalg.svd(table - table.mean(axis=0), full_matrices=False)
    vectors = (left * lengths)[:, :DIMENSIONS]
    step = vectors.std() / 16
    return {
        "pieces": np.array(" ".join(pieces[at] for at in ids).encode()),
        "vectors": (vectors / step).round().clip(-127, 127).astype(np.int8),
    }


arabic = counted("ar")
of_stems = arabic.group_by(word=pl.Series(stems(arabic["spelt"].to_list()))).agg(pl.col("frequency").sort().sum())
words = common(arabic, RAREST)
arrays = {"spellings": spelling_codes(words["spelt"].to_list()), **piece_vectors()}
tables = {"words": words, "stems": common(of_stems, RAREST)}
tables |= {name: common(counted(code), RAREST_FOREIGN) for name, code in {"persian": "fa", "urdu": "ur"}.items()}
for name, rows in tables.items():
    arrays |= arrays_of(frequencies(rows), name + "_{}")
save_arrays(FILE, arrays)
print({name: len(rows) for name, rows in tables.items()}, f"{FILE.stat().st_size / 1e6:.1f} MB")
