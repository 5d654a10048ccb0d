"""Small awkward tables: few distinct values, so many ties and duplicates; constant columns; missing cells."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st


@st.composite
def awkward_tables(draw, max_rows=300):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.sampled_from([4, 15, 17, 40, max_rows]))
    kinds = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=7))
    columns = {}
    for position, kind in enumerate(kinds):
        missing = draw(st.sampled_from([0, 0, 0.1, 0.6, 1]))
        columns[f"{kind}{position}"] = pd.Series(COLUMNS[kind](rng, rows)).mask(rng.random(rows) < missing)
    classes = draw(st.sampled_from([2, 3, 11]))
    y = pd.Series(labels(rng, rows, classes)).mask(rng.random(rows) < draw(st.sampled_from([0, 0.1])))
    y[:2] = "v1"
    return pd.DataFrame(columns), y


def labels(rng, rows, count):
    """The last label is declared but never used, and the order isn't alphabetical."""
    return pd.Categorical.from_codes(rng.integers(0, max(2, count - 1), rows), [f"v{at}" for at in range(count)][::-1])


COLUMNS = {
    "grid": lambda rng, rows: rng.integers(-2, 4, rows) * 0.1,
    "outliers": lambda rng, rows: rng.standard_cauchy(rows) ** 3,
    "rising": lambda rng, rows: np.arange(rows) / 7,
    "constant": lambda rng, rows: np.full(rows, 3.0),
    "tiny": lambda rng, rows: rng.integers(0, 3, rows) * 1e-7,
    "binary": lambda rng, rows: labels(rng, rows, 2),
    "nominal": lambda rng, rows: labels(rng, rows, 5),
}


def random_masks(count, width, seed=0):
    masks = np.random.default_rng(seed).random((count, width)) < 0.5
    masks[~masks.any(axis=1), 0] = True
    masks[0] = True
    return masks
