"""Made-up scores with the structure of real ones, for tests and timings that need no corpus."""

import numpy as np

from barec.blending import Pool
from barec.metrics import Floats, Ints


# Documents differ in length and in difficulty. Members share most of their error, part of which belongs to the
# document, and later members are noisier. Every other member has probabilities.
def simulated(rows: int = 1500, members: int = 4, n_levels: int = 19, seed: int = 0) -> tuple[Pool, Ints, Ints]:
    """A pool, its gold levels and its documents, of about 38 rows each as in BAREC."""
    rng, documents, sd = np.random.default_rng(seed), max(8, rows // 38), n_levels / 6
    groups = np.sort(rng.choice(documents, rows, p=rng.dirichlet(np.full(documents, 2))))

    def effect(of_document: float, of_row: float) -> Floats:
        return sd * (rng.normal(0, of_document, documents)[groups] + rng.normal(0, of_row, rows))

    y = np.clip(np.rint((n_levels + 1) / 2 + effect(0.6, 0.8)), 1, n_levels).astype(np.int64)
    shared = y + effect(0.2, 0.5)
    scores = {f"m{number}": shared + (1 + number / members) * effect(0.1, 0.3) for number in range(members)}
    bells = {name: np.exp(-abs(scores[name][:, None] - np.arange(1, n_levels + 1))) for name in list(scores)[::2]}
    return Pool(scores, {name: bell / bell.sum(axis=1, keepdims=True) for name, bell in bells.items()}), y, groups
