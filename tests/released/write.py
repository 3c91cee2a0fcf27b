"""How this folder was written. It runs in a folder that holds only `recipes/`, and only with release 0.2.0."""

import json
import shutil
import subprocess
import tempfile
from dataclasses import asdict
from pathlib import Path

import torch
import transformers

from barec.files import ASSETS
from barec.pipeline.recipe import load_recipe
from barec.protocol.ledger import Ledger
from barec.protocol.trials import CrossValidation

SAMPLES = {
    "levels": "sample",
    "classes": "sample-classes",
    "targets": "sample-classes",
    "relations": "sample-relations",
    "spans": "sample-spans",
}


def barec(*arguments):
    return subprocess.run(["barec", *arguments], stdout=subprocess.PIPE, check=True).stdout


def backbone(name, family, auto_class, **options):
    """A random model of one layer that reads Arabic by the letter."""
    letters = [chr(code) for code in range(0x621, 0x64B)] + list("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    options |= {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2, "max_position_embeddings": 128}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(pieces), num_hidden_layers=1, pad_token_id=0, **options
    )
    torch.manual_seed(0)
    auto_class.from_config(config).save_pretrained(f"backbones/{name}")
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(f"backbones/{name}")


Path("expected").mkdir()
backbone("bert", "bert", transformers.AutoModel)
backbone("classifier", "bert", transformers.AutoModelForSequenceClassification, num_labels=19, initializer_range=0.5)
backbone("llama", "llama", transformers.AutoModelForCausalLM)

for name, sample in SAMPLES.items():
    data = shutil.copytree(ASSETS / sample, f"data/{sample}", dirs_exist_ok=True)
    options, run = ["--recipe", f"recipes/{name}.toml", "--data", data], f"runs/{name}"
    barec("run", *options, "--out", run)
    grades = barec("grade", next(Path(data).glob("blind.*"), f"{data}/test.jsonl"), "--system", run, "--format", "json")
    Path(f"expected/{name}.json").write_bytes(grades)
    with tempfile.TemporaryDirectory() as out:
        barec("blend", "--members", run, *options, "--out", out)
        shutil.copytree(f"{out}/predictions", f"expected/{name}")
    shutil.rmtree(f"{run}/.work")

# One hypothesis is confirmed. The other is left open, and is confirmed in a copy to learn its answer.
baseline, candidate = load_recipe("classes-quick"), load_recipe("recipes/classes.toml")
ledger = Ledger(cv := CrossValidation(candidate.corpus("data/sample-classes"), n_folds=3), "ledger")
ledger.screen(baseline, candidate, fold=0)
ledger.register("confirmed", baseline, candidate, fold=1, claim="The lexicon helps.")
ledger.confirm("confirmed")
ledger.register("open", baseline, candidate, fold=2, claim="The lexicon helps.")
with tempfile.TemporaryDirectory() as copy:
    ledger = Ledger(cv, shutil.copytree("ledger", f"{copy}/ledger"))
    answers = {name: asdict(ledger.confirm(name)) for name in ("confirmed", "open")}
Path("expected/ledger.json").write_text(json.dumps(answers, indent=2) + "\n")
