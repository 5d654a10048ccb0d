"""How much work each preset allows.

Work is counted in rows and evaluations, from the learner's estimated cost on a typical table. So a result depends on
neither the clock nor the engine.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from wekabridge.checks import require_choice
from wekabridge.evaluation.timing import Workload, estimated_seconds

FEATURES, FOLDS = 40, 5  # Of the typical table. A search's subsets have about half of its features.
EVALUATIONS = (600, 1_500, 4_500)
SEARCH_ROWS = (600, 1_000, 2_000, 3_000, 5_000, 10_000, 20_000, 30_000, 50_000)
FINAL_ROWS = (5_000, 10_000, 20_000, 30_000, 60_000, 130_000, 200_000)

# Estimated seconds on one core, for subsets scored one by one; batches are quicker.
QUICK_SEARCH, QUICK_FINAL = 270, 100
PAPER_EVALUATION, PAPER_FINAL = 0.6, 2_000


class Budget(NamedTuple):
    """The most that each step sees; None is no limit."""

    search_rows: int | None = None
    evaluations: int | None = None
    train_rows: int | None = None  # For the final model of a run.
    test_rows: int | None = None


def budget_for(learner: Any, preset: str) -> Budget:
    """The caps for a classifier or a scheme. "paper" caps only a learner whose time grows much faster than the rows."""
    require_choice("preset", preset, ("quick", "paper"))

    def evaluation(rows: int) -> float:
        work = Workload(rows - rows // FOLDS, rows // FOLDS, FEATURES // 2, FEATURES // 2, 2)
        return FOLDS * estimated_seconds(learner, work)

    def final(train: int, test: int | None = None) -> float:
        """Weka trains the model that is kept, and `verify` has plain Weka test it."""
        work = Workload(train, train if test is None else test, FEATURES, FEATURES, 2)
        return estimated_seconds(learner, work, twins=False)

    seconds = QUICK_FINAL if preset == "quick" else PAPER_FINAL
    train = _most(FINAL_ROWS, final, seconds)
    test = _most((*FINAL_ROWS, 1_000_000), lambda rows: final(train, rows) - final(train, 1), seconds)
    test_rows = None if test > FINAL_ROWS[-1] else max(train, test)
    if preset == "quick":
        evaluations = _most(EVALUATIONS, lambda count: count * evaluation(2_000), QUICK_SEARCH / 3)
        return Budget(_most(SEARCH_ROWS, evaluation, QUICK_SEARCH / evaluations), evaluations, train, test_rows)
    if final(40_000) < 3 * final(20_000):
        return Budget()
    return Budget(max(5_000, _most(SEARCH_ROWS, evaluation, PAPER_EVALUATION)), None, train, test_rows)


def _most(choices: Sequence[int], cost: Callable[[int], float], seconds: float) -> int:
    """The largest choice that fits into the time, or else the smallest."""
    return next((choice for choice in reversed(choices) if cost(choice) <= seconds), choices[0])
