"""Cross-validation of SMO on two threads, against one."""

import wekabridge as wb
from benchmarks.measure import Comparison, data_folder, timed


def run(small: bool = False):
    rows = 500 if small else 5_000
    data = wb.read(data_folder() / "nsl-kdd" / "KDDTrain+_20Percent.arff").take(range(rows))

    def cross_validate(threads):
        return wb.cross_validate(wb.SMO(), data.X, data.y, folds=10, n_jobs=threads, engine="weka")

    wb.cross_validate(wb.SMO(), data.take(range(500)), engine="weka")  # Java compiles SMO before either side is timed.
    repeats = 1 if small else 3
    two_seconds, two = timed(lambda: cross_validate(2), repeats)
    one_seconds, one = timed(lambda: cross_validate(1), repeats)
    yield Comparison(
        f"10-fold cross-validation of SMO on two threads, {rows:,} rows of NSL-KDD",
        "itself on one thread",
        two_seconds,
        one_seconds,
        target=1.6,
        same_answers=two.probabilities.equals(one.probabilities),
    )
