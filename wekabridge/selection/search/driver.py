"""The one loop that runs every search: it owns limits, repairs, fitness, the archive and progress."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from wekabridge.checks import require_count, require_share
from wekabridge.data import Bools, Floats
from wekabridge.errors import SettingError
from wekabridge.selection.fitness import penalised
from wekabridge.selection.search.archive import Archive
from wekabridge.selection.search.base import Proposals, Search
from wekabridge.selection.search.result import SearchResult, Stop, Tally
from wekabridge.selection.search.space import Limits, Space

NO_LIMITS = Limits()


def run_search(
    search: Search,
    score: Callable[[Bools], Floats],
    n_features: int,
    *,
    seed: int,
    limits: Limits = NO_LIMITS,
    size_penalty: float = 0.0,
    checkpoint: Path | str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> SearchResult:
    """Find the subset with the highest fitness; ties go to the smaller subset, then to the earlier.

    Parameters
    ----------
    search
        For example ``GA()`` or ``GOA()``.
    score
        Takes masks (subsets by features) and gives one score each, higher for better, or NaN where the
        learner failed. It is called once a batch, and never gets the same mask twice.
    n_features, seed, limits
        The width of a mask, the source of all randomness, and the sizes and work allowed.
    size_penalty
        Fitness is ``(1 - size_penalty) * score + size_penalty * (1 - share of features kept)``.
    checkpoint
        A file that gets every score at the end of its batch. The same call then resumes a search that
        was interrupted: it replays the saved scores, and reaches the result of an unbroken run.
        The file knows a `SubsetScorer`'s data, splits, learner and metric, and refuses another's.
    progress
        Called after each batch with the evaluations done and planned.

    Examples
    --------
    >>> from wekabridge.selection.search import GA
    >>> worth = np.array([0.5, -0.1, 0.25, -0.1, -0.1])
    >>> result = run_search(GA(population=10, generations=10), lambda masks: masks @ worth, 5, seed=0)
    >>> result.mask.nonzero()[0].tolist(), result.score
    ([0, 2], 0.75)
    """
    if not isinstance(search, Search):
        raise SettingError(f"The search is {search!r}. Give a search object, such as wb.search.GA().")
    require_count("seed", seed, least=0)
    require_share("size_penalty", size_penalty)
    space = limits.space(n_features)
    settings = f"{search!r}, {space!r}, keep={limits.keep}, seed={seed}, size_penalty={float(size_penalty)}"
    archive = Archive(score, None if checkpoint is None else Path(checkpoint), settings)
    search_rng, repair_rng = np.random.default_rng(seed).spawn(2)
    free = np.setdiff1d(np.arange(n_features), limits.keep)
    planned = min(filter(None, (search.planned_in(space), limits.evaluations)), default=0)
    started = time.monotonic()
    tally = Tally()

    one_choice = space.largest == 0 or space.smallest == space.n_features
    proposals = _the_only_mask(space) if one_choice else search.propose(space, search_rng)
    proposed = next(proposals, np.empty(0, dtype=bool))
    while True:
        proposed = _as_batch(proposed, search, space)
        if not search.stepwise:
            proposed = space.repair(proposed, repair_rng)
        allowed = space.allows(proposed)
        room = len(proposed)
        if limits.evaluations is not None and tally.evaluations < limits.evaluations and allowed.any():
            room = min(room, limits.evaluations - tally.evaluations)

        masks = np.ones((room, n_features), dtype=bool)
        masks[:, free] = proposed[:room]
        scores = archive.scores(masks)
        fitness = penalised(scores, masks, size_penalty)
        tally.add(masks, scores, fitness, allowed[:room])
        if progress is not None:
            progress(tally.evaluations, max(planned, tally.evaluations))

        if room < len(proposed):
            return tally.result("evaluations")
        try:
            proposed = proposals.send((proposed, np.where(np.isnan(fitness), -np.inf, fitness)))
        except StopIteration:
            return tally.result("finished")
        # A stepwise search that is still on its way to the allowed sizes has nothing to show yet.
        if allowed.any() and (stop := _limit_reached(limits, tally, time.monotonic() - started)):
            return tally.result(stop)


def _as_batch(proposed: ArrayLike, search: Search, space: Space) -> Bools:
    given = np.atleast_2d(proposed)
    if given.shape[1:] != (space.n_features,) or not len(given) or ((masks := given.astype(bool)) != given).any():
        raise SettingError(
            f"{type(search).__name__}.propose gave an array of {given.dtype} with shape {given.shape}. "
            f"Yield one or more rows of {space.n_features} booleans."
        )
    return masks


def _the_only_mask(space: Space) -> Proposals:
    yield np.full((1, space.n_features), space.largest > 0)


def _limit_reached(limits: Limits, tally: Tally, seconds: float) -> Stop | None:
    if limits.evaluations is not None and tally.evaluations >= limits.evaluations:
        return "evaluations"
    if limits.patience is not None and tally.stale_batches >= limits.patience:
        return "patience"
    if limits.seconds is not None and seconds >= limits.seconds:
        return "seconds"
    return None
