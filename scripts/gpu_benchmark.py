"""Race our loop against Trainer on a random BERT-base, for one epoch at batch 16. Runs on a bare GPU node.

python scripts/gpu_benchmark.py CORPUS_FOLDER    (train.csv and validation.csv, in BAREC's columns)
"""

import csv
import re
import sys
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
source, settings = random_bert(scratch(), texts), Training(epochs=1)
print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}, {mean_tokens(source, texts):.1f} tokens a sentence")
for side in (ours, published):  # so that neither pays for starting CUDA
    side(source, texts[:160], levels[:160], new_texts[:160], settings)
for _ in range(3):
    fast, slow = (side(source, texts, levels, new_texts, settings) for side in (ours, published))
    for job in ("training", "scoring"):
        rates = getattr(fast, job), getattr(slow, job)
        print(f"{job}: {rates[0]:,.0f} sentences/s against {rates[1]:,.0f}, {rates[0] / rates[1]:.1f}x", flush=True)
