"""Seeded samples of rows: by a total, or by a count for each class."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from wekabridge.checks import require_count
from wekabridge.data import Ints
from wekabridge.data.sampling import stratified_sample
from wekabridge.errors import SettingError
from wekabridge.published import Layout


def sample_rows(
    frame: pd.DataFrame, layout: Layout, sample: int | Mapping[str, int], seed: int
) -> tuple[Ints, list[str]]:
    """Positions in file order, and notes. The draw doesn't depend on how the rows will be labelled."""
    require_count("seed", seed, least=0)
    if isinstance(sample, Mapping):
        # One shuffle serves all classes, so asking for more of one class leaves the others' rows as they were.
        rows, notes = _by_class(frame, layout, sample, np.random.default_rng(seed).permutation(len(frame)))
    else:
        rows = stratified_sample(layout.labels(frame, "family"), sample, seed)
        notes = [f"Asked for {sample:,} rows, but there are {len(rows):,}; took all."] * (len(rows) < sample)
    return np.sort(rows), [*notes, f"Sampled {len(rows):,} of {len(frame):,} rows with seed {seed}."]


def _by_class(frame: pd.DataFrame, layout: Layout, counts: Mapping[str, int], shuffled: Ints) -> tuple[Ints, list[str]]:
    classes = {
        **{name.lower(): ("fine", name) for name in layout.family_of},
        "attack": ("binary", "attack"),
        **{name.lower(): ("family", name) for name in layout.families},
    }
    claimed = np.zeros(len(frame), bool)
    rows, notes = [shuffled[:0]], []
    for name, count in counts.items():
        require_count(f"The count of {name!r}", count, least=0)
        if str(name).lower() not in classes:
            raise SettingError(
                f"{layout.title} has no class {name!r}. Use 'attack', an attack's name, or a family: "
                f"{', '.join(layout.families)}."
            )
        labelling, label = classes[name.lower()]
        members = (layout.labels(frame, labelling) == label).to_numpy()
        if (claimed & members).any():
            raise SettingError(f"The class {name!r} overlaps with another in the sample. Name each row's class once.")
        claimed |= members
        rows.append(shuffled[members[shuffled]][:count])
        if len(rows[-1]) < count:
            notes.append(f"Asked for {count:,} rows of {label}, but there are {len(rows[-1]):,}; took all.")
    if not sum(map(len, rows)):
        raise SettingError(f"The sample {dict(counts)} has no rows.")
    return np.concatenate(rows), notes
