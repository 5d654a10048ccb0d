import numpy as np
import pytest
from sklearn.feature_selection import mutual_info_classif

import wekabridge as wb
from wekabridge.datasets.samples import write_samples
from wekabridge.datasets.synthetic import NOISE, REDUNDANT, USEFUL


def test_the_sample_files_are_what_the_generator_writes(samples, tmp_path):
    write_samples(tmp_path)
    for name in ("flows.arff", "breast-cancer.arff"):
        assert (tmp_path / name).read_bytes() == (samples / name).read_bytes()


def test_columns_play_their_stated_roles():
    flows = wb.datasets.synthetic_flows(4000, seed=1)
    assert sorted(flows.X) == sorted([*USEFUL, *REDUNDANT, *NOISE])
    bins = flows.X.apply(lambda c: c.cat.codes if c.dtype == "category" else np.floor(8 * c.rank(pct=True) - 1e-9))
    worth = dict(zip(bins, mutual_info_classif(bins.astype(int), flows.y, discrete_features=True), strict=True))
    assert min(worth[name] for name in USEFUL) > 5 * max(worth[name] for name in NOISE)
    assert all(flows.X[copy].corr(flows.X[original]) > 0.98 for copy, original in REDUNDANT.items())


def test_the_seed_decides_the_rows():
    first, again, other = (wb.datasets.synthetic_flows(50, seed).frame for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
    with pytest.raises(wb.SettingError):
        wb.datasets.synthetic_flows(0)
