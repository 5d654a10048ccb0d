import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from tests.report.made_up import AWKWARD, CLASSES, as_study, saved
from wekabridge.studies import select


def selected(data, out, method, **settings):
    return select(data, method, out=out, command=["wekabridge", "select", "my $file; 1.csv"], **settings)


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """A real run with every section, on columns and classes with awkward names."""
    random = np.random.default_rng(0)
    classes = np.arange(90) % 3
    frame = pd.DataFrame(random.normal(classes[:, None], 1.0, (90, len(AWKWARD))), columns=AWKWARD)
    frame["<i>class"] = pd.Categorical.from_codes(classes, CLASSES)
    return selected(
        wb.Dataset(frame), tmp_path_factory.mktemp("report") / "run", method="hybfs", learner="IBk",
        max_evaluations=40, folds=2, repeats=2, outer_folds=2, keep=("<script>",),
    )  # fmt: skip


@pytest.fixture(scope="session")
def filter_run(samples, tmp_path_factory):
    """A real run with two classes and no search."""
    data = wb.read(samples / "breast-cancer.arff")
    return selected(data, tmp_path_factory.mktemp("report") / "run", method="chi2-corr")


@pytest.fixture(scope="session")
def study(run, tmp_path_factory):
    made = saved(tmp_path_factory.mktemp("study"), as_study(run.result))
    wb.report.write_report(made)
    return made
