"""python -m benchmarks.subsets CACHE: the subsets of our selectors and their peers, judged on held-out rows.

Each selection is kept as a file in the folder CACHE, so the same command resumes. Times are CPU seconds on one thread.
"""

import argparse
import json
import time
import warnings
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFECV, SequentialFeatureSelector
from sklearn.metrics import accuracy_score, f1_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import wekabridge as wb
from benchmarks.subset_tables import TABLES, UNSEEN, train_and_test
from wekabridge.preprocessing import Imputer, MinMaxScaler, NominalCoder
from wekabridge.selection import component

LEARNERS = {"IBk": "IBk -K 3", "J48": "J48"}
SEQUENTIAL_COLUMNS = 100  # Each step of SequentialFeatureSelector cross-validates every column.


def numbers(data):
    return make_pipeline(Imputer(), NominalCoder(), MinMaxScaler()).fit_transform(data.X).fillna(0).to_numpy()


def ours(name, data, seed, learner=None):
    return component(name, "method").set_params(random_state=seed, learner=LEARNERS.get(learner)).fit(data).support_


def rfecv(data, seed):
    forest = RandomForestClassifier(50, random_state=seed)
    return RFECV(forest, step=0.1, cv=3).fit(numbers(data), data.y.cat.codes).support_


def boruta(data, seed):
    from boruta import BorutaPy

    forest = RandomForestClassifier(max_depth=7)
    fitted = BorutaPy(forest, n_estimators=50, max_iter=30, random_state=seed).fit(numbers(data), data.y.cat.codes)
    return fitted.support_ if fitted.support_.any() else fitted.ranking_ == fitted.ranking_.min()


def sequential(data, seed, learner):
    model = KNeighborsClassifier(3) if learner == "IBk" else DecisionTreeClassifier(random_state=seed)
    return SequentialFeatureSelector(model, tol=1e-3, cv=3).fit(numbers(data), data.y.cat.codes).support_


METHODS = {
    "all features": lambda data, seed: [True] * data.X.shape[1],
    **{name: partial(ours, name) for name in ("compact", "goa-knn", "hybfs", "chi2-corr", "ga-mi")},
    "RFECV": rfecv,
    "sequential": sequential,
    "Boruta": boruta,
}
FOR_EACH_LEARNER = ("compact", "sequential")  # The others select once, and both learners get that subset.


def held_out(learner, train, test, features):
    predicted = wb.WekaClassifier(LEARNERS[learner]).fit(train.X[features], train.y).predict(test.X[features])
    actual, predicted = test.y.astype(str), pd.Series(predicted).astype(str)
    macro_f1 = f1_score(actual, predicted, labels=actual.unique(), average="macro")
    return {"accuracy": 100 * accuracy_score(actual, predicted), "macro-F1": 100 * macro_f1}


def cell(method, train, test, seed):
    """A record for each learner."""
    records, features = [], None
    for learner in LEARNERS:
        if features is None or method in FOR_EACH_LEARNER:
            start = time.process_time()
            mask = METHODS[method](train, seed, *[learner][: method in FOR_EACH_LEARNER])
            features, seconds = list(train.X.columns[mask]), time.process_time() - start
        scores = held_out(learner, train, test, features)
        records.append({"learner": learner, "features": len(features), "seconds": seconds, **scores})
    return records


def run(cache, methods, seeds):
    warm = wb.datasets.synthetic_flows(200)
    for method in methods:  # Starting the JVM and compiling are not timed.
        cell(method, warm, warm, 0)
    for seed in range(seeds):
        for table in TABLES:
            paths = {method: cache / f"{seed}-{table}-{method}.json" for method in methods}
            if not (missing := [method for method in methods if not paths[method].exists()]):
                continue
            train, test = train_and_test(table, seed)
            for method in missing:
                skipped = method == "sequential" and train.X.shape[1] > SEQUENTIAL_COLUMNS
                records = [] if skipped else cell(method, train, test, seed)
                key = {"seed": seed, "table": table, "method": method}
                paths[method].with_suffix(".part").write_text(json.dumps([key | record for record in records]))
                paths[method].with_suffix(".part").replace(paths[method])


def markdown(frame):
    rows = [[frame.index.name, *frame.columns], ["---"] + ["--:"] * frame.shape[1], *frame.fillna("-").itertuples()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows) + "\n"


def report(cache, methods, seeds):
    """Print the means over the seeds that every one of these methods has finished on every table."""
    files = [
        [cache / f"{seed}-{table}-{method}.json" for table in TABLES for method in methods] for seed in range(seeds)
    ]
    finished = [paths for paths in files if all(path.exists() for path in paths)]
    print(f"Seeds finished: {len(finished)}\n")
    if not finished:
        return
    cells = pd.DataFrame([record for paths in finished for path in paths for record in json.loads(path.read_text())])
    for learner, part in cells.groupby("learner"):
        means = part.groupby(["table", "method"]).mean(numeric_only=True)
        shown = means.apply(lambda mean: f"{mean['accuracy']:.1f} ({mean['features']:,.0f})", axis=1).unstack()
        print(markdown(shown.loc[list(TABLES), methods].rename_axis(f"{learner}: accuracy (features)")))
    for title, part in (("All tables", cells), ("Unseen tables", cells[cells["table"].isin(list(UNSEEN))])):
        print(markdown(summary(part).loc[methods].rename_axis(title)))


def summary(cells):
    """Means over tables, learners and seeds. The gain is paired with all features; its error is over seeds."""
    cells = cells.set_index(["method", "seed", "table", "learner"]).sort_index()
    means = cells.groupby("method").mean().map("{:.1f}".format)
    if "all features" in means.index:
        gains = (cells["accuracy"] - cells.loc["all features", "accuracy"]).rename("gain").reset_index()
        by_seed = gains.groupby(["method", "seed"])["gain"].mean().groupby("method")
        means["gain"] = by_seed.mean().map("{:+.1f}".format) + by_seed.sem().map(" ± {:.1f}".format)
        worst = gains.groupby(["method", "table", "learner"])["gain"].mean().groupby("method").min()
        means["worst gain"] = worst.map("{:+.1f}".format)
    return means


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--report", action="store_true", help="only print what is in the cache")
    arguments = parser.parse_args()
    if not arguments.report:
        arguments.cache.mkdir(parents=True, exist_ok=True)
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
            run(arguments.cache, arguments.methods, arguments.seeds)
    report(arguments.cache, arguments.methods, arguments.seeds)


if __name__ == "__main__":
    main()
