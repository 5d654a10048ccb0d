"""The twin of IBk."""

from dataclasses import dataclass
from typing import Self

from wekabridge.bridge.options import CommandLine
from wekabridge.twins.base import Seconds, Trainer, Twin, TwinSplit, Workload, covered_options

PLAIN_SEARCH = 'weka.core.neighboursearch.LinearNNSearch -A "weka.core.EuclideanDistance -R first-last"'


@dataclass(frozen=True)
class NearestNeighbours(Twin):
    """Any k and distance weighting, with the default search and distance."""

    java_classes = ("weka.classifiers.lazy.IBk",)
    subsets_per_call = 64  # More would push the walk's sums out of the first-level cache.
    is_lazy = True

    k: int
    by_inverse: bool = False
    by_similarity: bool = False

    @classmethod
    def of(cls, line: CommandLine) -> Self | None:
        given = covered_options(line, "-K", "-W", "-A", "-I", "-F")
        if given is None or given["-W"] != "0" or given["-A"] != PLAIN_SEARCH or int(given["-K"]) < 1:
            return None
        return cls(int(given["-K"]), "-I" in given, "-F" in given)

    def prepare(self, split: TwinSplit) -> Trainer:
        from wekabridge.twins.ibk.neighbours import Neighbourhood

        return Neighbourhood(split.labelled(), self)

    def seconds(self, work: Workload) -> Seconds:
        weka = 1e-3 + work.train_rows * work.test_rows * (2e-8 + 2e-9 * work.features)
        walks = work.test_rows * work.train_rows**0.5 * (5 + work.features) * 1.5e-9
        return Seconds(weka, 3e-4 + work.train_rows * work.features * 1e-8 + walks)
