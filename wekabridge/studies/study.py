"""What a study is made of."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wekabridge.studies.lab import Lab

PUBLISHED = "published"
DESCRIBED = "as described"  # The paper's own order of steps, even where that lets test rows in.
HELD_OUT = "held out"  # Preprocessing, ranking and search see the training rows only.


@dataclass(frozen=True)
class StudySettings:
    """Everything, apart from the data, that decides the numbers of a `reproduce` run."""

    study: str
    preset: str = "quick"
    seed: int = 0
    repeats: int = 1
    search_rows: int | None = None  # None leaves it to the preset, and 0 is all.


@dataclass(frozen=True)
class Table:
    """One of a paper's tables. Each published row has a value, or None, for as many `figures` as it goes to."""

    name: str
    title: str
    figures: tuple[str, ...]
    published: Mapping[str, tuple[float | None, ...]] = field(default_factory=dict)
    note: str = ""


@dataclass(frozen=True)
class Study:
    citation: str
    datasets: tuple[tuple[str, str], ...]  # Names and splits, for their checksums.
    protocols: Mapping[str, str]  # What each of our columns means for this paper.
    tables: tuple[Table, ...]
    recipe: Callable[[Lab], None]
