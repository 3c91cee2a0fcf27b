"""The memory that a LoRA member of Qwen3-8B's size takes on the card, under the `relations` recipe's settings.

The weights are random, and take 15 GiB of scratch disk. Every text has the greatest length, after long instructions.
"""

import gc
import resource

import numpy as np
import torch
import transformers

from barec.models.neural.finetune import FineTuned
from barec.models.neural.losses import CrossEntropy
from barec.models.neural.packing import Encoded
from barec.models.neural.pretrained import load_tokenizer
from barec.models.neural.settings import Training
from barec_dev.testing.checks import scratch
from barec_dev.testing.models import tiny_model


def report(job):
    print(f"{job}: {torch.cuda.max_memory_reserved() / 2**30:.1f} GiB on the card", flush=True)
    gc.collect()
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()


sizes = {"hidden_size": 4096, "intermediate_size": 12_288, "num_hidden_layers": 36, "num_key_value_heads": 8}
with torch.device("cuda"):
    backbone = transformers.AutoModel.from_config(transformers.Qwen3Config(**sizes), dtype=torch.bfloat16)
backbone.save_pretrained(source := scratch())
load_tokenizer(str(tiny_model())).save_pretrained(source)
del backbone
report("the weights alone")

rng, settings = np.random.default_rng(0), Training(epochs=1, batch_size=4, max_length=256, lora_rank=16, lr=1e-4)
texts, objective = Encoded(list(rng.integers(5, 999, (128, 256))), 0, opening=range(5, 405)), CrossEntropy([1] * 40)
model = FineTuned.start(str(source), objective, settings)
model.fit(texts._replace(sentences=texts.sentences[:24]), rng.integers(1, 41, 24), objective)
model.save(folder := scratch())
trained = model.outputs(texts)
del model
report("training, then scoring")

gap = (FineTuned.load(folder, str(source), settings).outputs(texts) - trained).abs().max()
report(f"loading and scoring, {gap:.0e} from the scores before saving")
print(f"The host's peak was {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB.")
