"""What a replay found."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from itertools import zip_longest
from typing import Any

import pandas as pd

from wekabridge.replaying.figures import Figures, model_numbers, same
from wekabridge.replaying.script import Script

MODEL = "Model"
# A text with fewer, such as IBk's, only repeats the options, and is the same for any rows and class.
_FEWEST_NUMBERS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Replay:
    """A job that was run again, and how its figures compare. `print` gives the whole account.

    Attributes
    ----------
    figures : DataFrame
        Each figure of the file by name: as `recorded`, as `replayed`, and whether it `matches`.
    result : object
        What the last line of `python` gives, such as a `Result` or an `ExperimentResult`.
    output : str
        That result as Weka would print it.
    python : str
        A program that does the same.
    causes : list of str
        If figures differ, the likely reasons, the likeliest first.
    notes : list of str
        What the file doesn't record and had to be worked out.
    """

    figures: pd.DataFrame
    result: Any
    output: str
    python: str
    causes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def matches(self) -> bool:
        """Whether every figure in the file was reproduced. So it is for a file that has none."""
        return bool(self.figures["matches"].all())

    @property
    def verdict(self) -> str:
        """One sentence on how many figures match."""
        total, differing = len(self.figures), int((~self.figures["matches"]).sum())
        if not total:
            return "The file has no figures to compare."
        return f"{differing:,} of {total:,} figures differ." if differing else f"All {total:,} figures match."

    def to_dict(self) -> dict[str, Any]:
        """All but `result`, in types that JSON takes."""
        figures = self.figures.reset_index().to_dict("records")
        texts = {"output": self.output, "python": self.python, "causes": self.causes, "notes": self.notes}
        return {"matches": self.matches, "figures": figures, **texts}

    def __str__(self) -> str:
        marked = self.figures.assign(matches=self.figures["matches"].map({True: "yes", False: "NO"}))
        table = marked.rename_axis(None).to_string() if len(marked) else self.output.strip()
        return "\n\n".join([table, "\n".join([self.verdict, *self.causes]), f"In Python:\n\n{self.python}"])

    def __repr__(self) -> str:
        return f"<Replay: {self.verdict}>"

    def _repr_html_(self) -> str:
        shown = self.figures if self.matches else self.figures[~self.figures["matches"]]
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in (*self.causes, *self.notes))
        table = shown.to_html(max_rows=20) if len(shown) else f"<pre>{escape(self.output)}</pre>"
        return f"<p><b>{self.verdict}</b></p>{remarks}{table}<pre>{escape(self.python)}</pre>"


@dataclass(frozen=True)
class Attempt:
    """One way of running a job: the file's figures, its own, and how it got them."""

    recorded: Figures
    replayed: Figures
    result: Any
    output: str
    script: Script

    @property
    def differing(self) -> list[str]:
        return [name for name, value in self.recorded.items() if not same(value, self.replayed.get(name, ""))]

    @property
    def n_differing(self) -> int:
        return len(self.differing)

    @property
    def has_same_model(self) -> bool | None:
        """None if the file shows no model, or one whose text says nothing of the rows."""
        return None if MODEL not in self.recorded else MODEL not in self.differing

    def outcome(self, causes: list[str]) -> Replay:
        differing = set(self.differing)
        rows = [
            (name, value, self.replayed.get(name, ""), name not in differing) for name, value in self.recorded.items()
        ]
        table = pd.DataFrame(rows, columns=["figure", "recorded", "replayed", "matches"]).astype({"matches": bool})
        causes = causes if differing else []
        return Replay(table.set_index("figure"), self.result, self.output, str(self.script), causes, self.script.notes)


def model_figure(recorded: str | None, replayed: str | None) -> tuple[Figures, Figures]:
    """Two texts of a model as one figure each: how many numbers they have, or the first in which they differ."""
    if recorded is None or replayed is None or len(theirs := model_numbers(recorded)) < _FEWEST_NUMBERS:
        return {}, {}
    for place, pair in enumerate(zip_longest(theirs, model_numbers(replayed), fillvalue="absent"), 1):
        if pair[0] != pair[1]:
            return {MODEL: f"number {place} is {pair[0]}"}, {MODEL: f"number {place} is {pair[1]}"}
    return {MODEL: f"{len(theirs)} numbers"}, {MODEL: f"{len(theirs)} numbers"}
