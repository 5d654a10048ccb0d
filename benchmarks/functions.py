"""python -m benchmarks.functions: the public functions on a synthetic table, and on one ten times as long."""

import contextlib
import tempfile

import wekabridge as wb
from benchmarks.measure import timed
from benchmarks.tables import random_masks
from wekabridge import preprocessing

SIZES = (5_000, 50_000)
FORMATS = ("arff", "csv", "parquet", "mat", "libsvm", "xrff", "xlsx")
RANKERS = ("info-gain", "correlation", "chi-square", "fcbf", "mrmr", "relieff")
STEPS = ("Imputer", "IQRCapper", "MinMaxScaler", "Discretizer", "NominalCoder")


def jobs(data):
    """Pairs of a title and a function. Learners are quick ones, so that our own share of the time shows."""
    X, y, bayes = data.X, data.y, wb.WekaClassifier("NaiveBayes")
    for name in FORMATS:
        yield f"`write` .{name}", lambda name=name: wb.write(data, f"{len(X)}.{name}")
        yield f"`read` .{name}", lambda name=name: wb.read(f"{len(X)}.{name}")
    yield "`to_instances` and `from_instances`", lambda: wb.from_instances(wb.to_instances(data))
    yield "`audit`", lambda: wb.audit(data, data)
    yield "`drop_duplicates`", lambda: preprocessing.drop_duplicates(data)
    for name in STEPS:
        yield f"`{name}`", lambda name=name: getattr(preprocessing, name)().fit_transform(X)
    yield "`WekaClassifier` NaiveBayes, fit and predict", lambda: bayes.fit(X, y).predict(X)
    yield "`save` and `load_model`", lambda: (bayes.save("bayes.model"), wb.load_model("bayes.model"))
    yield "`WekaRegressor` DecisionStump", lambda: wb.WekaRegressor("DecisionStump").fit(X.iloc[:, 1:], X.iloc[:, 0])
    yield "`WekaFilter` Standardize", lambda: wb.WekaFilter("Standardize").fit_transform(X)
    yield "`WekaClusterer` FarthestFirst", lambda: wb.WekaClusterer("FarthestFirst").fit_predict(X)
    yield "`WekaSelector` information gain", lambda: wb.WekaSelector("InfoGainAttributeEval", "Ranker").fit(X, y)
    yield "`association_rules`", lambda: wb.association_rules(data.frame.select_dtypes("category"))
    yield "`evaluate` NaiveBayes", lambda: str(wb.evaluate(bayes, X, y, X, y))
    yield "`percentage_split` NaiveBayes", lambda: str(wb.percentage_split(bayes, X, y))
    yield "`cross_validate` NaiveBayes", lambda: str(wb.cross_validate(bayes, X, y))
    yield "`Experiment`, ZeroR and NaiveBayes, one run", wb.Experiment(["ZeroR", bayes], [data], runs=1).run
    for name in RANKERS:
        yield f"`rank` {name}", lambda name=name: wb.rank(X, y, name)
    masks = random_masks(4, X.shape[1])
    yield "`SubsetScorer` IBk, 4 subsets", lambda: wb.SubsetScorer(wb.IBk(k=3), X, y)(masks)
    yield "`Chi2Corr`", lambda: wb.Chi2Corr().fit(X, y)
    for method in (wb.GOAKNN, wb.GAMI, wb.HybFS):
        yield f"`{method.__name__}`, 60 evaluations", lambda method=method: method(max_evaluations=60).fit(X, y)


def main():
    print(f"| Function | {SIZES[0]:,} rows, s | {SIZES[1]:,} rows, s | Growth |\n|---|--:|--:|--:|")
    tables = [wb.datasets.synthetic_flows(rows, seed=1) for rows in SIZES]
    for (title, small), (_, large) in zip(*map(jobs, tables), strict=True):
        short, long = timed(small, repeats=2)[0], timed(large, repeats=1)[0]
        print(f"| {title} | {short:.3f} | {long:.3f} | {long / short:.1f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main()
