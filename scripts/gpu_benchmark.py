"""Race our loop against Trainer on a random BERT-base, at batch 16. Runs on a bare GPU node.

python scripts/gpu_benchmark.py CORPUS_FOLDER [EPOCHS]    (train.csv and validation.csv, in BAREC's columns)
"""

import csv
import re
import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch

from barec.models.neural.settings import Training
from barec_dev.benchmarks.training import mean_tokens, ours, published, random_bert
from barec_dev.testing.checks import scratch


def read(split):
    with Path(sys.argv[1], f"{split}.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    # Only lengths matter here, and the `word` view needs polars: dropping the vowels gives the same ones.
    texts = [re.sub("[\u064b-\u0652]", "", row["Sentence"]) for row in rows]
    return texts, np.array([int(row["Readability_Level_19"]) for row in rows])


(texts, levels), (new_texts, _) = read("train"), read("validation")
source, settings = random_bert(scratch(), texts), Training(epochs=int(sys.argv[2]) if sys.argv[2:] else Training.epochs)
print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}, {mean_tokens(source, texts):.1f} tokens a sentence")
sides = {"barec": ours, "Trainer": published, "Trainer, by length": partial(published, by_length=True)}
for side in sides.values():  # so that none pays for starting CUDA
    side(source, texts[:160], levels[:160], new_texts[:160], Training(epochs=1))
for name, side in sides.items():
    lap = side(source, texts, levels, new_texts, settings)
    print(f"{name}: trains on {lap.training:,.0f} sentences/s, and scores {lap.scoring:,.0f}", flush=True)
