"""The three ways to fit on some rows and columns and predict others: a twin, Weka itself, or scikit-learn."""

from wekabridge.evaluation.engines.base import Engine, Grid, Outcome, Task
from wekabridge.evaluation.engines.choice import choose_engine

__all__ = ["Engine", "Grid", "Outcome", "Task", "choose_engine"]
