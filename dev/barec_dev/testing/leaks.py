"""A canary is only worth having if it fires. This member mines its keywords honestly, from its own training rows,
unless it is handed a list that was mined beforehand from all the rows: the mistake that the canary is there to
catch."""

from dataclasses import dataclass, replace
from typing import Self

from barec.data.splits import Split
from barec.members.classical import Linear
from barec.models.classical.words import Array
from barec.models.features.cues import mine_keywords
from barec.models.features.groups import FeatureRows, Group, Keywords
from barec.tasks.task import Task


@dataclass(frozen=True, kw_only=True)
class Miner(Linear):
    """Logistic regression on counts of the first target's keywords. A small corpus needs a `least` under 10."""

    name: str = "keywords"
    least: int = 10
    given: Keywords | None = None

    def groups(self, rows: FeatureRows, labels: Array) -> list[Group]:
        return [self.given or self._mine(rows, labels)]

    def _mine(self, rows: FeatureRows, labels: Array) -> Keywords:
        return Keywords(mine_keywords(rows.texts, labels[:, 0], self.least), int(labels[:, 0].max()) + 1)

    def leaking(self, task: Task, everything: Split) -> Self:
        """The same member, with keywords mined from rows that it will be scored on."""
        return replace(self, given=self._mine(self._rows(everything), task.targets(everything)))
