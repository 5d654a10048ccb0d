"""What a method's search maximises."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np

from wekabridge.data import Bools, Floats
from wekabridge.selection.scoring import SubsetScorer


class Objective:
    """A subset's best score among `scorers`, one for each setting of the learner, on what `reduce` leaves of it."""

    def __init__(self, scorers: Sequence[SubsetScorer], reduce: Callable[[Bools], Bools]) -> None:
        self.scorers, self._reduce = scorers, reduce
        # The archive knows only the search's own masks, and many of those can reduce to one subset.
        self._known: dict[bytes, Floats] = {}

    def __call__(self, masks: Bools) -> Floats:
        return np.asarray(np.fmax.reduce(self.by_scorer(masks), axis=1))

    def by_scorer(self, masks: Bools) -> Floats:
        subsets = self._reduce(masks)
        if new := {key: subset for subset in subsets if (key := subset.tobytes()) not in self._known}:
            scores = np.column_stack([scorer(list(new.values())) for scorer in self.scorers])
            self._known.update(zip(new, scores, strict=True))
        return np.array([self._known[subset.tobytes()] for subset in subsets])

    @property
    def fingerprint(self) -> str:
        """Of the scorers, and of what `reduce` makes of some fixed masks."""
        probes = np.random.RandomState(0).rand(32, len(self.scorers[0].feature_names)) < 0.5
        parts = [scorer.fingerprint.encode() for scorer in self.scorers]
        return hashlib.sha256(b"".join([*parts, self._reduce(probes).tobytes()])).hexdigest()[:32]

    @property
    def first_failure(self) -> str:
        failures = (failure for scorer in self.scorers for failure in scorer.failures.items())
        return next((f"On {list(names)}: {cause}" for names, cause in failures), "")
