"""Randomly initialised stand-ins for pretrained models, and a task that they can learn in a second."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from barec_dev.testing.checks import scratch

LETTERS = [chr(code) for code in range(0x621, 0x64B)]


@cache
def tiny_model(family: str = "bert", n_labels: int = 0) -> Path:
    """A folder with a two-layer model that reads Arabic by the letter. With `n_labels` it has a classifier."""
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *LETTERS, *(f"##{letter}" for letter in LETTERS)]
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_key_value_heads": 2}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(pieces), num_hidden_layers=2, pad_token_id=0, num_labels=n_labels or 2, **sizes
    )
    auto_class = transformers.AutoModelForSequenceClassification if n_labels else transformers.AutoModel
    folder = scratch() / f"tiny-{family}"
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        auto_class.from_config(config).save_pretrained(folder)
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    return folder


def toy_task(n_rows: int, seed: int) -> tuple[list[str], NDArray[np.int64]]:
    """Strings of letters, and their levels from 1 to 4: the rank of the hardest letter in each."""
    rng = np.random.default_rng(seed)
    levels = rng.integers(1, 5, n_rows)
    ranks = [rng.permutation([level - 1, *rng.integers(0, level, rng.integers(1, 6))]) for level in levels]
    return [" ".join("بجدر"[rank] for rank in row) for row in ranks], levels
