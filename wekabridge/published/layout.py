"""The layout of a published file: its columns, those that leak, and what to make its class."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Dataset, require_columns
from wekabridge.errors import DataError

LABELLINGS = ("binary", "family", "fine")
_RELABELLED = re.compile(r"\d+|anomaly|attack|abnormal|malicious|normal|dos|probe|r2l|u2r", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """One kind of published file.

    `attack` is the column that names the attack, and `target` the name of the class made from it.
    `leaking` columns give the class away. `columns` are the names for files that have none. `labelling` is
    the default one. A column of another edition is found under one of its `other_names`, or is `derived`.
    """

    title: str
    attack: str
    target: str
    families: Mapping[str, str]
    leaking: tuple[str, ...]
    types: Mapping[str, str]
    columns: tuple[str, ...] = ()
    blank_is_normal: bool = False
    labelling: str = "binary"
    other_names: Mapping[str, str] = field(default_factory=dict)
    derived: Mapping[str, Callable[[pd.DataFrame], pd.Series[Any]]] = field(default_factory=dict)

    @property
    def family_of(self) -> dict[str, str]:
        return {attack: family for family, attacks in self.families.items() for attack in attacks.split(", ")}

    def labels_are_published(self, frame: pd.DataFrame) -> bool:
        """False for a copy whose labels were replaced, such as one that we exported."""
        if self.attack not in frame or not isinstance(frame[self.attack].dtype, pd.CategoricalDtype):
            return False
        attacks = set(map(_tidy, frame[self.attack].cat.categories))
        return bool(self.columns) or self.families["Normal"] in attacks or attacks <= self.family_of.keys()

    def can_supply(self, name: str) -> bool:
        return name in self.other_names or name in self.derived

    def supply(self, name: str, frame: pd.DataFrame) -> pd.Series[Any]:
        """A column that another edition of the set has, from the columns of this one."""
        return self.derived[name](frame) if name in self.derived else frame[self.other_names[name]]

    def suited_to(self, frame: pd.DataFrame) -> Layout:
        """This layout; or, for a look-alike with the same columns and other labels, one that keeps those.

        A file that is known by its cells is the published one, unless its labels are just codes, families or "anomaly".
        """
        normal = self.families["Normal"]
        attacks = set(map(_tidy, frame[self.attack].cat.categories)) - {normal}
        is_published = self.columns and not all(map(_RELABELLED.fullmatch, attacks))
        if self.labelling == "fine" or attacks <= self.family_of.keys() or is_published:
            return self
        return replace(self, title=f"a look-alike of {self.title}", families={"Normal": normal}, labelling="fine")

    def labels(self, frame: pd.DataFrame, labelling: str) -> pd.Series[Any]:
        """Each row's class: "binary" (normal or attack), its "family", or its "fine" attack name."""
        attacks = frame[self.attack]
        names = [
            *map(_tidy, attacks.cat.categories),
            self.families["Normal"] if self.blank_is_normal else None,
        ]
        family_of = self.family_of
        # Of a file that keeps its own labels, it is enough to know the normal one.
        by_exclusion = labelling == "binary" and self.labelling == "fine" and self.families["Normal"] in names
        needs_families = labelling != "fine" and not by_exclusion
        if needs_families and (unknown := [name for name in names if name and name not in family_of]):
            raise DataError(
                f"{unknown[0]!r} is not one of {self.title}'s attacks, so its family is unknown. "
                "Correct it, or take the labels as they are with target='fine' or --target fine."
            )
        if labelling == "fine":
            order = sorted(set(filter(None, names)), key=lambda name: (family_of.get(name) != "Normal", name))
        elif labelling == "family":
            names = [name and family_of[name] for name in names]
            order = [family for family in self.families if family in names]
        else:
            names = [name and ("normal" if family_of.get(name) == "Normal" else "attack") for name in names]
            order = ["normal", "attack"]
        positions = {label: position for position, label in enumerate(order)}
        codes = np.array([positions[name] if name else -1 for name in names])[attacks.cat.codes.to_numpy()]
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(order)), frame.index)

    def apply(self, data: Dataset, target: str | None, keep: Sequence[str] = ()) -> Dataset:
        """Make the class, as the last column, and leave out the leaking columns other than `keep`.

        `target` is a labelling or a column. The column that names the attacks stands for the fine labels.
        """
        keep = [keep] if isinstance(keep, str) else keep
        require_columns(keep, data.frame.columns)
        by_attack = target == self.attack != self.target
        labelling = "fine" if by_attack else target if target in LABELLINGS else self.labelling
        name = self.attack if by_attack else self.target
        labels = self.labels(data.frame, labelling)
        target = name if target is None or target in LABELLINGS else target
        dropped = [c for c in self.leaking if c in data.frame and c not in (*keep, target, name)]
        frame = data.frame.copy(deep=False)
        for column in {*dropped, name}.intersection(frame.columns):
            del frame[column]  # Unlike drop, this never copies the other columns.
        frame[name] = labels
        meaning = {"binary": "normal or attack", "family": "the attack's family", "fine": "the attack's name"}
        note = f"Recognised {self.title}. Column {name!r} is {meaning[labelling]}"
        if labelling == "binary":
            note += " (for more classes, ask for 'family' or 'fine')"
        if left_out := [column for column in dropped if column != "attack_name"]:
            note += f". Left out, since they give the class away: {', '.join(left_out)}"
        return replace(data, frame=frame, target=target, notes=[f"{note}.", *data.notes])


def _tidy(attack: str) -> str:
    """KDD Cup 99 ends each name with a full stop, and CIC-IDS2017 was published with a damaged dash."""
    return re.sub(r"^Web Attack\s*[^\sA-Za-z]*\s*(?=[A-Z])", "Web Attack - ", attack.strip().removesuffix("."))


def nominal(*names: str) -> dict[str, str]:
    """The `types` that make these columns nominal."""
    return dict.fromkeys(names, "nominal")
