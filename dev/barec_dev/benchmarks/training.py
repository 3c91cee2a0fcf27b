"""The same fine-tune done twice: by the published recipe, and by our loop. It needs only torch, transformers,
accelerate, msgspec and numpy, so it runs on a bare GPU node."""

import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from barec.metrics import Ints
from barec.models.neural.finetune import FineTuned
from barec.models.neural.int8 import to_int8
from barec.models.neural.losses import Regression
from barec.models.neural.packing import tokenise
from barec.models.neural.pretrained import best_device, load_tokenizer, opening
from barec.models.neural.settings import Training


# Both sides are timed from texts to results, tokenising included and loading the model left out.
@dataclass(frozen=True)
class Lap:
    """Sentences a second, and the scores that came out."""

    training: float
    scoring: float
    scores: NDArray[np.float32]
    in_int8: "Lap | None" = None  # the same model, scored again


def _lap(fit: Callable[[], Any], n_trained: int, score: Callable[[], NDArray[np.float32]]) -> Lap:
    start = time.perf_counter()
    fit()  # both sides end by reading the loss, which waits for the GPU
    middle = time.perf_counter()
    scores = score()
    return Lap(n_trained / (middle - start), len(scores) / (time.perf_counter() - middle), scores)


def ours(source: str, texts: Sequence[str], levels: Ints, new_texts: Sequence[str], settings: Training) -> Lap:
    """A regression fine-tune by our loop."""
    objective = Regression(np.bincount(levels)[1:].tolist())
    model = FineTuned.start(source, objective, settings)

    def fit() -> None:
        model.fit(tokenise(model.tokenizer, texts, settings.max_length), levels, objective)

    def score() -> NDArray[np.float32]:
        return objective.predicted(model.outputs(tokenise(model.tokenizer, new_texts, settings.max_length))).numpy()

    lap = _lap(fit, len(texts) * settings.epochs, score)
    if not settings.int8:
        return lap
    to_int8(model.network.backbone)
    return replace(lap, in_int8=replace(_lap(time.time, 0, score), training=lap.training))


def sorted_scores(model: Any, tokenizer: Any, texts: Sequence[str], max_length: int) -> NDArray[np.float32]:
    """The careful way to score with plain transformers: sentences of like length share a batch."""
    ids = tokenizer(list(texts), truncation=True, max_length=max_length)["input_ids"]
    order, size = np.argsort([len(row) for row in ids]), 256 if model.device.type == "cuda" else 32
    model.eval()
    with torch.inference_mode():
        scores = [
            model(**tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt").to(model.device))[0]
            for rows in np.split(order, range(size, len(order), size))
        ]
    return torch.cat(scores).float().cpu().numpy()[np.argsort(order), 0]


def published(
    source: str,
    texts: Sequence[str],
    levels: Ints,
    new_texts: Sequence[str],
    settings: Training,
    by_length: bool = False,
) -> Lap:
    """The same by `Trainer`, in bf16 on a GPU. The published recipe pads random batches, and scores in file order.

    With `by_length`, training and scoring both put sentences of like length together.
    """
    transformers.set_seed(settings.seed)
    tokenizer = load_tokenizer(source)
    with opening(source):
        model = transformers.AutoModelForSequenceClassification.from_pretrained(source, num_labels=1)

    def rows(texts: Sequence[str], labels: Ints) -> list[dict[str, Any]]:
        ids = tokenizer(list(texts), truncation=True, max_length=settings.max_length)["input_ids"]
        return [{"input_ids": row, "labels": float(label)} for row, label in zip(ids, labels, strict=True)]

    with tempfile.TemporaryDirectory() as folder:
        arguments = transformers.TrainingArguments(
            folder,
            num_train_epochs=settings.epochs,
            learning_rate=settings.lr,
            per_device_train_batch_size=settings.batch_size,
            per_device_eval_batch_size=settings.batch_size,
            bf16=best_device().type == "cuda",
            dataloader_pin_memory=best_device().type == "cuda",
            train_sampling_strategy="group_by_length" if by_length else "random",
            seed=settings.seed,
            save_strategy="no",
            disable_tqdm=True,
        )
        trainer = transformers.Trainer(model, arguments, transformers.DataCollatorWithPadding(tokenizer))
        trainer.remove_callback(transformers.PrinterCallback)

        def fit() -> None:
            trainer.train_dataset = rows(texts, levels)
            trainer.train()

        def score() -> NDArray[np.float32]:
            if by_length:
                return sorted_scores(trainer.model, tokenizer, new_texts, settings.max_length)
            return trainer.predict(rows(new_texts, np.zeros(len(new_texts), np.int64)))[0].ravel()

        return _lap(fit, len(texts) * settings.epochs, score)


# Speed does not depend on what the weights are. For an Arabic BERT-base we use random ones, with a WordPiece
# vocabulary learned from the corpus and padded to AraBERT's 64,000 rows. Its size is chosen so that sentences have as
# many tokens as they do under a real tokenizer.
def random_bert(folder: Path, texts: Sequence[str], pieces: int = 4000, **sizes: int) -> str:
    """Write a BERT-base, or a BERT of other `sizes`, and return its name as a backbone."""
    blank = transformers.BertTokenizer(do_lower_case=False)
    blank.train_new_from_iterator(texts, pieces, show_progress=False).save_pretrained(folder)
    torch.manual_seed(0)
    with opening(str(folder)):
        transformers.BertModel(transformers.BertConfig(vocab_size=64_000, **sizes)).save_pretrained(folder)
    return str(folder)


def mean_tokens(source: str, texts: Sequence[str]) -> float:
    """A sentence's mean length for this backbone."""
    return float(np.mean([len(ids) for ids in tokenise(load_tokenizer(source), texts, Training.max_length)[0]]))
