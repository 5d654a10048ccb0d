"""How much work each preset allows. Work is counted in rows and evaluations, so results don't depend on the clock."""

from typing import Any, NamedTuple

from wekabridge.checks import require_choice


class Budget(NamedTuple):
    """The most that each step sees; None is no limit."""

    search_rows: int | None = None
    evaluations: int | None = None
    train_rows: int | None = None  # For the final model of a run.
    test_rows: int | None = None


# By the slowest part of the learner. The paper preset limits only those whose time grows with the square of the rows.
BUDGETS = {
    "SMO": {"quick": Budget(600, 300, 5_000), "paper": Budget(5_000, None, 20_000)},
    "MultilayerPerceptron": {"quick": Budget(1_000, 600, 8_000), "paper": Budget()},
    "IBk": {"quick": Budget(5_000, 4_500, 30_000, 30_000), "paper": Budget(30_000, None, 130_000, 100_000)},
    "": {"quick": Budget(2_000, 600, 200_000), "paper": Budget()},
}


def budget_for(learner: Any, preset: str) -> Budget:
    require_choice("preset", preset, BUDGETS[""])
    scheme = learner.to_scheme() if hasattr(learner, "to_scheme") else ""
    return next(budgets[preset] for part, budgets in BUDGETS.items() if part in scheme)
