"""Check training on a GPU against the CPU's, on tiny models. Of barec's dependencies it needs only msgspec and numpy.

python scripts/gpu_check.py [stand-in]    (the stand-in is the tests' second device, for a machine without a GPU)
"""

import sys
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace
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

new_texts, new_levels = toy_task(64, seed=1)


def hardware(floats, device="cuda"):
    """Train as if on this device, and as if these were its fastest floats."""
    stack = ExitStack()
    for module in ("loop", "finetune"):
        stack.enter_context(patch(f"barec.models.neural.{module}.training_floats", lambda _: floats))
    stack.enter_context(patch("barec.models.neural.finetune.best_device", lambda: torch.device(device)))
    return stack


def sentence_scores(family, kind, loss, rows, settings, **options):
    """Train, save, load and score. As classes, the levels are one target with two segments."""
    texts, levels = toy_task(rows, seed=0)
    objective = loss_class(kind, loss)(np.bincount(levels)[1:], SimpleNamespace(sizes=[4], segments="ab"))
    targets = levels if kind == "ordinal" else np.column_stack([levels - 1, np.arange(rows) % 3])
    model = FineTuned.start(str(tiny_model(family)), objective, settings)
    model.fit(tokenise(model.tokenizer, texts, settings.max_length), targets, objective, **options)
    model.save(folder := scratch())
    loaded = FineTuned.load(folder, str(tiny_model(family)), settings)
    outputs = loaded.outputs(tokenise(loaded.tokenizer, new_texts, settings.max_length))
    return (objective.predicted(outputs) if kind == "ordinal" else outputs).numpy()


def tagged(head, rows, settings):
    """A tagger's weights, and its share of right sentences. The one letter ر is an entity."""
    words = [text.split() for text in toy_task(rows, seed=0)[0]]
    entities = [[(place, place + 1, 0) for place, word in enumerate(row) if word == "ر"] for row in words]
    tagger = Tagging.start(str(tiny_model()), head, Census.of(entities, sum(map(len, words)), 1), settings)
    tagger.fit(words, entities)
    found = [sorted(tuple(entity[:3]) for entity in row) for row in tagger.find(words)]
    right = np.mean([ours == gold for ours, gold in zip(found, entities, strict=True)])
    return tagger.network.head.weight.detach().cpu().numpy(), right


def resumed(rows, settings):
    """The scores of a run that was stopped in its second epoch."""

    def stop(curve):
        if len(curve) > 1 and checkpoint.exists():
            raise BarecError("pre-empted")

    run = partial(sentence_scores, "bert", "ordinal", "reg", rows, settings, checkpoint=(checkpoint := scratch() / "a"))
    with refuses("pre-empted"):
        run(watch=stop)
    return run()


SENTENCE_CASES = [
    *(("bert", kind, loss, {}) for kind in ("ordinal", "classes") for loss in LOSSES[kind]),
    *((family, "ordinal", "reg", {}) for family in (*PACKABLE[1:], "deberta-v2")),
    ("bert", "ordinal", "reg", {"pooling": "mean-max"}),
    ("llama", "ordinal", "reg", {"lora_rank": 4}),
]


def check_follows_cpu(name, run, device, on_cpu=None):
    """In plain floats and without dropout, the device does what the CPU does."""
    with hardware(torch.float32, device):
        found = run()
    with hardware(torch.float32, "cpu"):
        gap = np.abs(found - (on_cpu or run)()).max()
    print(f"{name}: {gap:.1e} from the CPU", flush=True)
    assert gap < 0.01


def check_learns(family, loss, changes):
    """In half floats, with dropout."""
    for floats in (torch.bfloat16, torch.float16):
        with hardware(floats):
            scores = sentence_scores(family, "ordinal", loss, 500, Training(epochs=5, lr=5e-3, **changes))
        print(f"{family} {loss} {changes}: correlation {(r := np.corrcoef(scores, new_levels)[0, 1]):.2f} in {floats}")
        assert r > 0.7


def check_tags(head):
    print(f"{head}: {(right := tagged(head, 500, Training(epochs=6, lr=5e-3, head_lr=2e-2))[1]):.0%} right")
    assert right > 0.95


def checks(device, rows):
    exact = partial(Training, epochs=3, lr=3e-4, dropout=False)
    for *case, changes in SENTENCE_CASES:
        run = partial(sentence_scores, *case, rows, exact(**changes))
        yield partial(check_follows_cpu, f"{' '.join(case)} {changes}", run, device)
    for head in LOSSES["spans"]:
        yield partial(check_follows_cpu, head, lambda head=head: tagged(head, rows, exact())[0], device)
    unbroken = partial(sentence_scores, "bert", "ordinal", "reg", rows, exact())
    yield partial(check_follows_cpu, "resumed", partial(resumed, rows, exact()), device, unbroken)
    if device == "cuda":
        for family, kind, loss, changes in SENTENCE_CASES:
            if kind == "ordinal":
                yield partial(check_learns, family, loss, changes)
        yield from (partial(check_tags, head) for head in LOSSES["spans"])


if __name__ == "__main__":
    if is_stand_in := sys.argv[1:] == ["stand-in"]:
        from barec_dev.testing.device import DEVICE
    assert is_stand_in or torch.cuda.is_available(), "No GPU is visible."
    for check in checks(DEVICE, 16) if is_stand_in else checks("cuda", 320):
        check()
