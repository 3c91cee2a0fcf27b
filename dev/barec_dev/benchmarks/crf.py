"""The usual way to give each entity type a chain is one `pytorch-crf` layer a type. Ours advances them all together."""

from collections.abc import Callable

import polars as pl
import torch
from torch import Tensor, nn

from barec.models.neural.crf import CRF, OUTSIDE
from barec_dev.benchmarks.measurement import seconds, side_by_side


# A step is the loss of one batch, its gradient for the emissions and the transitions, and AdamW's update. The backbone
# is left out, since it costs the same on both sides.
def crf_steps(n_types: int, sentences: int, words: int) -> tuple[Callable[[], float], Callable[[], float]]:
    """A training step of our CRF and of `pytorch-crf`, from equal weights on one batch. Each returns its loss."""
    import torchcrf  # type: ignore[import-untyped]

    generator, ours = torch.Generator().manual_seed(0), CRF(n_types)
    emissions = torch.randn(sentences, words, n_types, 3, generator=generator, requires_grad=True)
    mask = torch.arange(words) < torch.linspace(1, words, sentences)[:, None]
    tags = ours.best_paths(torch.randn(emissions.shape, generator=generator), mask)
    layers = nn.ModuleList(torchcrf.CRF(3, batch_first=True) for _ in range(n_types))
    for layer, steps in zip(layers, ours.transitions(), strict=True):
        layer.load_state_dict(
            {"transitions": steps, "start_transitions": steps[OUTSIDE], "end_transitions": steps[:, OUTSIDE]}
        )

    def separately() -> Tensor:
        chains = zip(layers, emissions.unbind(2), tags.unbind(2), strict=True)
        return torch.stack([layer(emitted, wanted, mask) for layer, emitted, wanted in chains])

    def stepper(module: nn.Module, likelihoods: Callable[[], Tensor]) -> Callable[[], float]:
        optimiser = torch.optim.AdamW(module.parameters(), fused=True)

        def step() -> float:
            loss = -likelihoods().sum()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            optimiser.zero_grad()
            return loss.item()

        return step

    return stepper(ours, lambda: ours.log_likelihood(emissions, tags, mask)), stepper(layers, separately)


def crf_against_layers(n_types: int = 21, sentences: int = 32, words: int = 64) -> pl.DataFrame:
    """The two steps' times. The defaults are Wojood's types and the published batch size."""
    ours, theirs = crf_steps(n_types, sentences, words)
    return side_by_side(
        f"CRF training step: {n_types} types, {sentences} sentences of up to {words} words",
        ("all types together", seconds(ours), ""),
        (f"{n_types} pytorch-crf layers", seconds(theirs, 3), "neither side includes the backbone"),
    )
