"""Check GPU training against the CPU's, on tiny models. Needs only torch, transformers, peft and numpy.

Run it with and without BAREC_CUDA_GRAPHS=1.
"""

from unittest.mock import patch

import numpy as np
import torch

from barec.core.errors import BarecError
from barec.models.neural.finetune import FineTuned
from barec.models.neural.network import PACKABLE
from barec.models.neural.packing import tokenise
from barec.models.neural.settings import Training, loss_class
from barec_dev.testing.checks import refuses, scratch
from barec_dev.testing.models import tiny_model, toy_task

(texts, levels), (new_texts, new_levels) = toy_task(500, seed=0), toy_task(64, seed=1)


def scores(family, loss, settings, **options):
    objective = loss_class("ordinal", loss)(np.bincount(levels)[1:])
    model = FineTuned.start(str(tiny_model(family)), objective, settings)
    model.fit(tokenise(model.tokenizer, texts, settings.max_length), levels, objective, **options)
    model.save(folder := scratch())
    loaded = FineTuned.load(folder, str(tiny_model(family)), settings)
    return objective.predicted(loaded.outputs(tokenise(loaded.tokenizer, new_texts, settings.max_length))).numpy()


def stop_in_second_epoch(curve):
    if curve[-1][0] == 50:
        raise BarecError("pre-empted")


assert torch.cuda.is_available(), "No GPU is visible."
cases = [("bert", loss, {}) for loss in ("ce", "soft", "focal", "corn", "softqwk", "emd")]
cases += [(family, "reg", {}) for family in (*PACKABLE, "deberta-v2")]
cases += [("bert", "reg", {"pooling": "mean-max"}), ("llama", "reg", {"lora_rank": 4})]
for family, loss, changes in cases:
    # Without dropout and bf16, the GPU must follow the CPU.
    exact = Training(epochs=2, lr=3e-4, dropout=False, **changes)
    with (
        patch("barec.models.neural.loop.has_bf16", lambda _: False),
        patch("barec.models.neural.finetune.has_bf16", lambda _: False),
    ):
        on_gpu = scores(family, loss, exact)
        with patch("barec.models.neural.finetune.best_device", lambda: torch.device("cpu")):
            gap = np.abs(on_gpu - scores(family, loss, exact)).max()
    learned = np.corrcoef(scores(family, loss, Training(epochs=5, lr=5e-3, **changes)), new_levels)[0, 1]
    print(
        f"{family} {loss} {changes}: {gap:.1e} from the CPU; correlation {learned:.2f} under the defaults", flush=True
    )
    assert gap < 0.01 and learned > 0.7

settings, checkpoint = Training(epochs=3, lr=1e-3), scratch() / "checkpoint.pt"
with refuses("pre-empted"):
    scores("bert", "reg", settings, checkpoint=checkpoint, watch=stop_in_second_epoch)
gap = np.abs(scores("bert", "reg", settings, checkpoint=checkpoint) - scores("bert", "reg", settings)).max()
print(f"resumed: {gap:.1e} from an unbroken run")
assert gap < 0.05
