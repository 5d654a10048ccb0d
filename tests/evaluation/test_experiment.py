import re
from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import wekabridge as wb
from tests.evaluation.oracle import weka
from wekabridge.evaluation import METRICS
from wekabridge.preprocessing import NominalCoder

TIMES = ["date_time", "elapsed_time_training", "elapsed_time_testing"]


@pytest.fixture(scope="module")
def plan(flows):
    schemes = {"bayes": "NaiveBayes", "zero": "ZeroR", "python": make_pipeline(NominalCoder(), GaussianNB())}
    return wb.Experiment(schemes, {"all": flows, "some": flows.take(range(61))}, runs=2, folds=4)


@pytest.fixture(scope="module")
def results(plan):
    return plan.run()


@pytest.mark.parametrize(
    ("evaluator", "scheme", "target"),
    [
        ("Classifier", "J48", "label"),
        pytest.param("Regression", "REPTree", "duration", marks=pytest.mark.slow),
    ],
)
def test_the_results_file_is_the_experimenters_own(evaluator, scheme, target, flows, tmp_path):
    frame = flows.frame[[*flows.frame.columns.drop(target), target]]
    source, ours, theirs = (tmp_path / f"{name}.arff" for name in ("flows", "ours", "theirs"))
    wb.write(replace(flows, frame=frame, relation="flows"), source)
    wb.Experiment(scheme, wb.read(source, target=target), runs=2, folds=3, positive="normal").run().save(ours)
    weka(
        "weka.experiment.Experiment", "-r", "-L", 1, "-U", 2, "-T", source,
        "-D", f'weka.experiment.InstancesResultListener -O "{theirs.as_posix()}"',
        "-P", "weka.experiment.CrossValidationResultProducer", "--", "-X", 3,
        "-W", f"weka.experiment.{evaluator}SplitEvaluator", "--", "-W", f"weka.classifiers.trees.{scheme}",
    )  # fmt: skip
    ours, theirs = wb.read(ours).frame, wb.read(theirs).frame
    timeless = [name for name in ours if name.lower() not in (*TIMES, *METRICS, "engine")]
    assert_frame_equal(ours[timeless], theirs[timeless], atol=1e-6)


@pytest.mark.parametrize(
    ("evaluator", "scheme", "target", "order"),
    [
        ("Classifier", "RandomTree", "label", ()),
        pytest.param("Classifier", "RandomTree", "label", ("-R",), marks=pytest.mark.slow),
        pytest.param("Regression", "REPTree", "duration", (), marks=pytest.mark.slow),
    ],
)
def test_percentage_splits_are_the_experimenters(evaluator, scheme, target, order, flows, tmp_path):
    source, theirs = tmp_path / "flows.arff", tmp_path / "theirs.arff"
    wb.write(replace(flows, frame=flows.frame[[*flows.frame.columns.drop(target), target]]), source)
    ours = wb.Experiment(scheme, wb.read(source, target=target), runs=3, percent=61, keep_order=bool(order)).run().table
    weka(
        "weka.experiment.Experiment", "-r", "-L", 1, "-U", len(ours), "-T", source,
        "-D", f'weka.experiment.InstancesResultListener -O "{theirs.as_posix()}"',
        "-P", "weka.experiment.RandomSplitResultProducer", "--", "-P", 61, *order,
        "-W", f"weka.experiment.{evaluator}SplitEvaluator", "--", "-W", f"weka.classifiers.trees.{scheme}",
    )  # fmt: skip
    figures = ["number_of_training_instances", "mean_absolute_error", "root_relative_squared_error"]
    assert len(ours) == (1 if order else 3)
    assert_frame_equal(ours[figures], wb.read(theirs).frame.rename(columns=str.lower)[figures], check_dtype=False)


def test_verdicts_are_those_of_wekas_tester_on_our_file(results, tmp_path):
    results.save(tmp_path / "results.arff")
    column = list(wb.read(tmp_path / "results.arff").frame).index("Percent_correct") + 1
    text = weka(
        "weka.experiment.PairedCorrectedTTester", "-t", tmp_path / "results.arff",
        "-D", 1, "-R", 2, "-F", 3, "-G", "4,5,6", "-c", column, "-b", 1,
    )  # fmt: skip
    table = results.compare()
    marks = {"better": "v", "worse": "*", "same": "", "baseline": ""}
    assert set(table["verdict"]) == {"baseline", "worse", "same"}
    for dataset in ("all", "some"):
        line = re.search(rf"^{dataset} +\(8\)(.*)", text, re.MULTILINE)[1]
        expected = [(f"{row.mean:.2f}", marks[row.verdict]) for row in table.loc[dataset].itertuples()]
        assert re.findall(r"([\d.]+) ?([v*]?)", line) == expected


def test_the_p_value_is_nadeau_and_bengios(results):
    from scipy import stats

    scores = results.table.query("dataset == 'all'").groupby("scheme")["percent_correct"]
    differences = scores.get_group("zero").to_numpy() - scores.get_group("bayes").to_numpy()
    t = differences.mean() / np.sqrt((1 / 8 + 1 / 3) * differences.var(ddof=1))
    assert results.compare().loc[("all", "zero"), "p_value"] == pytest.approx(2 * stats.t.sf(abs(t), 7))


def test_a_lower_error_is_better_and_an_undefined_figure_is_unknown(results):
    assert results.compare("Mean_absolute_error", baseline="zero").loc[("all", "bayes"), "verdict"] == "better"
    assert results.compare("weighted_avg_ir_precision").loc[("all", "zero"), "verdict"] == "unknown"


def test_the_promised_metrics_are_there(plan, results):
    assert set(plan.metrics) <= set(results.table)


def test_threads_give_the_serial_result_and_report_progress(plan, results):
    seen = []
    threaded = plan.run(n_jobs=2, progress=lambda *counts: seen.append(counts))
    assert_frame_equal(threaded.table.drop(columns=TIMES), results.table.drop(columns=TIMES), check_exact=True)
    assert seen == [(done, 48) for done in range(1, 49)]


@pytest.mark.slow
def test_a_cluster_gives_the_local_result(plan, results, flows, cli, tmp_path):
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    wb.write(flows, tmp_path / "flows.arff")
    command = (
        "experiment",
        tmp_path / "flows.arff",
        "--scheme",
        "J48",
        "--scheme",
        "IBk",
        "--runs",
        1,
        "--json",
    )
    with (
        distributed.LocalCluster(processes=True, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        remote = plan.run(client=client)
        validated = wb.cross_validate(wb.IBk(k=3), flows, client=client)
        printed = cli(*command, "--scheduler", cluster.scheduler_address)
    assert_frame_equal(remote.table.drop(columns=TIMES), results.table.drop(columns=TIMES), check_exact=True)
    assert str(validated) == str(wb.cross_validate(wb.IBk(k=3), flows))
    assert (printed.returncode, printed.stdout) == (0, cli(*command).stdout)


def test_coded_classes_are_labels_and_equal_names_stay_apart(flows):
    coded = flows.frame.assign(label=flows.y.cat.codes)
    plan = wb.Experiment(["weka.classifiers.lazy.IBk -K 3"], [coded, coded])
    assert (plan.regression, list(plan.schemes), list(plan.datasets)) == (
        False,
        ["IBk -K 3"],
        ["data", "data (2)"],
    )


def test_mistakes_are_named(results, flows):
    for attempt, message in [
        (lambda: results.compare("percent_corect"), "percent_correct"),
        (lambda: results.compare(baseline="J48"), "'bayes'"),
        (lambda: results.compare(significance=5), "between 0 and 1"),
        (lambda: wb.Experiment([], flows), "at least one scheme"),
        (lambda: wb.Experiment("J48", flows, runs=0), "at least 1"),
        (lambda: wb.Experiment([wb.IBk(), wb.WekaRegressor()], flows), "either"),
        (lambda: wb.Experiment(["J48", "J48 -M 2"], flows).run(), "repeats"),
        (lambda: wb.Experiment("J48", {"tiny": flows.take(range(5))}).run(), "tiny: 10 folds"),
        (lambda: wb.Experiment("LinearRegression", {"flows": flows}).run(), "LinearRegression on flows"),
    ]:
        with pytest.raises(wb.WekaBridgeError, match=message):
            attempt()
