"""Check GPU training against the CPU's, on tiny models. Of barec's dependencies it needs only msgspec and numpy."""

from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import torch

from barec.core.errors import BarecError
from barec.models.neural.finetune import FineTuned
from barec.models.neural.heads import Census
from barec.models.neural.network import PACKABLE
from barec.models.neural.packing import tokenise
from barec.models.neural.settings import LOSSES, Training, loss_class
from barec.models.neural.tagging import Tagging
from barec_dev.testing.checks import refuses, scratch
from barec_dev.testing.models import tiny_model, toy_task

(texts, levels), (new_texts, new_levels) = toy_task(500, seed=0), toy_task(64, seed=1)


def hardware(floats, device="cuda"):
    """Train as if on this device, and as if these were its fastest floats."""
    stack = ExitStack()
    for module in ("loop", "finetune"):
        stack.enter_context(patch(f"barec.models.neural.{module}.training_floats", lambda _: floats))
    stack.enter_context(patch("barec.models.neural.finetune.best_device", lambda: torch.device(device)))
    return stack


def scores(family, loss, settings, **options):
    objective = loss_class("ordinal", loss)(np.bincount(levels)[1:])
    model = FineTuned.start(str(tiny_model(family)), objective, settings)
    model.fit(tokenise(model.tokenizer, texts, settings.max_length), levels, objective, **options)
    model.save(folder := scratch())
    loaded = FineTuned.load(folder, str(tiny_model(family)), settings)
    return objective.predicted(loaded.outputs(tokenise(loaded.tokenizer, new_texts, settings.max_length))).numpy()


def check_levels(family, loss, **changes):
    """In plain floats and without dropout, the GPU follows the CPU. In half floats it learns the task."""
    exact, quick = Training(epochs=2, lr=3e-4, dropout=False, **changes), Training(epochs=5, lr=5e-3, **changes)
    with hardware(torch.float32):
        on_gpu = scores(family, loss, exact)
    with hardware(torch.float32, "cpu"):
        gap = np.abs(on_gpu - scores(family, loss, exact)).max()
    learned = []
    for floats in (torch.bfloat16, torch.float16):
        with hardware(floats):
            learned.append(np.corrcoef(scores(family, loss, quick), new_levels)[0, 1])
    print(f"{family} {loss} {changes}: {gap:.1e} from the CPU; correlation {np.round(learned, 2)} in bf16 and fp16")
    assert gap < 0.01 and min(learned) > 0.7


def check_spans(head):
    """The tagger finds the one letter that is an entity."""
    words = [text.split() for text in texts]
    entities = [[(place, place + 1, 0) for place, word in enumerate(row) if word == "ر"] for row in words]
    settings = Training(epochs=6, lr=5e-3, head_lr=2e-2)
    tagger = Tagging.start(str(tiny_model()), head, Census.of(entities, sum(map(len, words)), 1), settings)
    tagger.fit(words, entities)
    found = [sorted(tuple(entity[:3]) for entity in row) for row in tagger.find(words)]
    print(f"{head}: {(right := np.mean([ours == gold for ours, gold in zip(found, entities, strict=True)])):.0%} right")
    assert right > 0.95


def check_resuming(floats):
    def stop_in_second_epoch(curve):
        if curve[-1][0] == 50:
            raise BarecError("pre-empted")

    settings, checkpoint = Training(epochs=3, lr=1e-3), scratch() / "checkpoint.pt"
    with hardware(floats):
        with refuses("pre-empted"):
            scores("bert", "reg", settings, checkpoint=checkpoint, watch=stop_in_second_epoch)
        gap = np.abs(scores("bert", "reg", settings, checkpoint=checkpoint) - scores("bert", "reg", settings)).max()
    print(f"resumed in {floats}: {gap:.1e} from an unbroken run")
    assert gap < 0.05


if __name__ == "__main__":
    assert torch.cuda.is_available(), "No GPU is visible."
    for loss in LOSSES["ordinal"]:
        check_levels("bert", loss)
    for family in (*PACKABLE[1:], "deberta-v2"):
        check_levels(family, "reg")
    check_levels("bert", "reg", pooling="mean-max")
    check_levels("llama", "reg", lora_rank=4)
    for head in LOSSES["spans"]:
        check_spans(head)
    for floats in (torch.bfloat16, torch.float16):
        check_resuming(floats)
