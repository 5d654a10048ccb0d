"""Seeded samples of rows: by a total, or by a count for each class."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import Ints
from wekabridge.errors import SettingError
from wekabridge.io.layouts import Layout


def sample_rows(
    frame: pd.DataFrame, layout: Layout, sample: int | Mapping[str, int], seed: int
) -> tuple[Ints, list[str]]:
    """Positions in file order, and notes. The draw doesn't depend on how the rows will be labelled."""
    _require_count("seed", seed, least=0)
    # One shuffle serves all classes, so asking for more of one class leaves the others' rows as they were.
    shuffled = np.random.default_rng(seed).permutation(len(frame))
    families = layout.labels(frame, "family")
    if isinstance(sample, Mapping):
        rows, notes = _by_class(frame, layout, sample, shuffled)
    else:
        _require_count("sample", sample, least=1)
        codes = families.cat.codes.to_numpy()[shuffled] + 1
        quotas = _proportional(np.bincount(codes), min(sample, len(frame)))
        rows = np.concatenate([shuffled[codes == code][:quota] for code, quota in enumerate(quotas)])
        notes = [f"Asked for {sample:,} rows, but there are {len(rows):,}; took all."] * (len(rows) < sample)
    return np.sort(rows), [*notes, f"Sampled {len(rows):,} of {len(frame):,} rows with seed {seed}."]


def _require_count(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise SettingError(f"{name} is {value!r}; it must be a whole number, {least} or more.")


def _proportional(sizes: Ints, total: int) -> Ints:
    """Shares of `total` by largest remainder, with at least one for each class if there are enough."""
    exact = sizes * total / sizes.sum()
    quotas: Ints = exact.astype(np.int64)
    if total >= np.count_nonzero(sizes):
        quotas = np.maximum(quotas, sizes > 0)
    while quotas.sum() < total:
        quotas[(exact - quotas).argmax()] += 1
    while quotas.sum() > total:
        quotas[quotas.argmax()] -= 1
    return quotas


def _by_class(
    frame: pd.DataFrame, layout: Layout, counts: Mapping[str, int], shuffled: Ints
) -> tuple[Ints, list[str]]:
    classes = {
        **{name.lower(): ("fine", name) for name in layout.family_of},
        "attack": ("binary", "attack"),
        **{name.lower(): ("family", name) for name in layout.families},
    }
    claimed = np.zeros(len(frame), bool)
    rows, notes = [shuffled[:0]], []
    for name, count in counts.items():
        _require_count(f"The count of {name!r}", count, least=0)
        if str(name).lower() not in classes:
            raise SettingError(
                f"{layout.title} has no class {name!r}. Use 'attack', an attack's name, or a family: "
                f"{', '.join(layout.families)}."
            )
        labelling, label = classes[name.lower()]
        members = (layout.labels(frame, labelling) == label).to_numpy()
        if (claimed & members).any():
            raise SettingError(
                f"The class {name!r} overlaps with another in the sample. Name each row's class once."
            )
        claimed |= members
        rows.append(shuffled[members[shuffled]][:count])
        if len(rows[-1]) < count:
            notes.append(f"Asked for {count:,} rows of {label}, but there are {len(rows[-1]):,}; took all.")
    if not sum(map(len, rows)):
        raise SettingError(f"The sample {dict(counts)} has no rows.")
    return np.concatenate(rows), notes
