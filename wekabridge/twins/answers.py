"""Models that have already answered for all the test rows, and so need no more memory than their answers."""

from collections.abc import Mapping
from dataclasses import dataclass

from wekabridge.data import Floats


@dataclass(frozen=True)
class Answers:
    by_subset: Floats  # By subset, test row and class.
    measures_by_subset: list[Mapping[str, float]]

    def distributions(self, rows: slice) -> Floats:
        return self.by_subset[:, rows]

    def measures(self) -> list[Mapping[str, float]]:
        return self.measures_by_subset
