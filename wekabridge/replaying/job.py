"""What a buffer or a command line says was done."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Task: TypeAlias = Literal["classify", "cluster", "select"]
Mode: TypeAlias = Literal["folds", "split", "training", "test set"]


@dataclass(frozen=True)
class Job:
    """One run of one scheme. None stands for what the file doesn't record."""

    task: Task
    scheme: str  # For "select", the evaluator.
    mode: Mode
    output: str = ""  # What Weka printed, which the replay has to match.
    search: str | None = None
    folds: int = 10
    percent: float = 66
    seed: int | None = None
    keep_order: bool | None = None
    costs: list[list[float]] | str | None = None  # The matrix, or its file.
    target: str | int | None = None  # A name, or a position from 0, or from the end if negative.
    ignored: list[str] = field(default_factory=list)

    # The table, as a buffer describes it.
    relation: str = ""
    n_rows: int | None = None
    n_columns: int | None = None
    columns: list[str] = field(default_factory=list)

    # The files that a command line names.
    train_file: str | None = None
    test_file: str | None = None
    model_file: str | None = None
