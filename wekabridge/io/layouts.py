"""The layouts of published intrusion-detection files: how to recognise them, and what to make their class."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Dataset, require_columns
from wekabridge.errors import DataError
from wekabridge.io import published

LABELLINGS = ("binary", "family", "fine")


@dataclass(frozen=True)
class Layout:
    """One kind of published file.

    `attack` is the column that names the attack, and `target` the name of the class made from it.
    `leaking` columns give the class away. `columns` are the names for files that have none.
    """

    title: str
    attack: str
    target: str
    families: Mapping[str, str]
    leaking: tuple[str, ...]
    types: Mapping[str, str]
    columns: tuple[str, ...] = ()
    blank_is_normal: bool = False

    @property
    def family_of(self) -> dict[str, str]:
        return {attack: family for family, attacks in self.families.items() for attack in attacks.split(", ")}

    def labels_are_published(self, frame: pd.DataFrame) -> bool:
        """False for a copy whose labels were replaced, such as one that we exported."""
        if self.attack not in frame or not isinstance(frame[self.attack].dtype, pd.CategoricalDtype):
            return False
        attacks = set(map(_tidy, frame[self.attack].cat.categories))
        return bool(self.columns) or self.families["Normal"] in attacks or attacks <= self.family_of.keys()

    def labels(self, frame: pd.DataFrame, labelling: str) -> pd.Series[Any]:
        """Each row's class: "binary" (normal or attack), its "family", or its "fine" attack name."""
        attacks = frame[self.attack]
        names = [
            *map(_tidy, attacks.cat.categories),
            self.families["Normal"] if self.blank_is_normal else None,
        ]
        family_of = self.family_of
        if labelling != "fine" and (unknown := [name for name in names if name and name not in family_of]):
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
            names = [name and ("normal" if family_of[name] == "Normal" else "attack") for name in names]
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
        labelling = "fine" if by_attack else target if target in LABELLINGS else "binary"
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


def _nominal(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "nominal")


NSL_KDD = Layout(
    "NSL-KDD",
    attack="attack_name",
    target="class",
    families=published.KDD_FAMILIES,
    leaking=("attack_name", "difficulty"),
    types=_nominal("protocol_type", "service", "flag", "attack_name"),
    columns=(*published.KDD_FEATURES.split(), "attack_name", "difficulty"),
)
KDD_99 = replace(NSL_KDD, title="KDD Cup 99")
UNSW_NB15 = Layout(
    "UNSW-NB15",
    attack="attack_cat",
    target="label",
    families=published.UNSW_FAMILIES,
    leaking=("id", "attack_cat", "label"),
    types=_nominal("proto", "service", "state", "attack_cat"),
)
# All attacks came from four addresses, at known times. Some ports are written in hexadecimal.
UNSW_NB15_RAW = replace(
    UNSW_NB15,
    leaking=("srcip", "sport", "dstip", "stime", "ltime", "attack_cat", "label"),
    types={**UNSW_NB15.types, **_nominal("srcip", "dstip"), "sport": "numeric", "dsport": "numeric"},
    columns=tuple(published.UNSW_RAW_COLUMNS.split()),
    blank_is_normal=True,
)
# Only the longer edition, GeneratedLabelledFlows, has the leaking columns.
CIC_IDS2017 = Layout(
    "CIC-IDS2017",
    attack="Label",
    target="Label",
    families=published.CIC_FAMILIES,
    leaking=("Flow ID", "Source IP", "Source Port", "Destination IP", "Timestamp"),
    types=_nominal("Label", "Flow ID", "Source IP", "Destination IP", "Timestamp"),
)


def recognise(first_row: Sequence[str], *, named: bool) -> Layout | None:
    """The layout of a file whose first row, of names or of data, has these cells."""
    cells = list(first_row)
    if named:
        if {"dur", "sttl", "ct_state_ttl", "attack_cat", "label"} <= set(cells):
            return UNSW_NB15
        if {"Flow Duration", "Total Fwd Packets", "Init_Win_bytes_forward", "Label"} <= set(cells):
            return CIC_IDS2017
        return None
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) in (42, 43) and cells[1] in ("tcp", "udp", "icmp") and cells[41][:1].isalpha():
        return KDD_99 if cells[41].endswith(".") else NSL_KDD
    if len(cells) == 49 and all(re.fullmatch(r"\d+(\.\d+){3}", cells[at]) for at in (0, 2)):
        return UNSW_NB15_RAW
    return None
