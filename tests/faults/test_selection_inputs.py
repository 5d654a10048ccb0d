"""Samples, checkpoints, labels and columns that once gave a selector or a ranker a silently wrong answer."""

import json
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import VarianceThreshold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wekabridge as wb
from wekabridge import preprocessing
from wekabridge.datasets import synthetic_flows
from wekabridge.selection.search import GA, Forward, run_search


@pytest.fixture(scope="module")
def flows():
    return synthetic_flows(200)


def test_the_searchs_sample_keeps_rare_classes_and_its_score_is_not_biased():
    seen = []

    class Witness(DummyClassifier):
        def fit(self, X, y):
            seen.append(int((np.asarray(y) == "U2R").sum()))
            return super().fit(X, y)

    y = np.repeat(["normal", "DoS", "U2R"], [12_000, 7_980, 20])
    X = np.random.default_rng(0).random((len(y), 1))
    selector = wb.WrapperSelector(Forward(), Witness(), folds=2, search_rows=500).fit(X, y)
    assert seen == [10, 10]
    assert selector.search_result_.score == pytest.approx(0.6)


@pytest.mark.parametrize("method", ["relieff", "mrmr"])
def test_rank_leaves_out_ids_and_second_labels_unless_they_are_kept(flows, method):
    X = flows.X.assign(id=range(200), attack_type=np.where(flows.y == "normal", "none", ["dos", "scan"] * 100))
    ranking = wb.rank(X, flows.y, method)
    assert set(ranking.index) == set(flows.X)
    assert {finding.column for finding in ranking.attrs["findings"]} == {"id", "attack_type"}
    assert "'attack_type'" in " ".join(ranking.attrs["notes"])
    assert wb.rank(X, flows.y, method, keep=["attack_type"]).index[0] == "attack_type"


def test_the_rank_command_leaves_out_an_id(cli, flows, tmp_path):
    flows.frame.sort_values("label").reset_index(drop=True).to_csv(tmp_path / "rows.csv", index_label="id")
    done = cli("rank", tmp_path / "rows.csv", "--json")
    assert "id" not in json.loads(done.stdout)["features"]
    assert "'id'" in done.stderr


def test_validation_labels_are_matched_or_refused(flows):
    def fitted(labels):
        return wb.WrapperSelector(Forward(), max_features=1).fit(flows.X, flows.y, validation=(flows.X, labels))

    assert fitted(flows.y.astype(str) + ".").search_result_.score == fitted(flows.y).search_result_.score
    with pytest.raises(wb.DataError, match="normal"):
        fitted(flows.y.map({"normal": "good", "attack": "bad"}))


CHANGES = [{"learner": wb.IBk(k=1)}, {"folds": 3}, {"metric": "mcc"}, {"rows": 150}]


@pytest.mark.parametrize("as_first_released", [False, True])
def test_a_checkpoint_serves_only_its_own_data_splits_learner_and_metric(flows, tmp_path, as_first_released):
    path = tmp_path / "search.txt"

    def fitted(rows=200, **settings):
        return wb.WrapperSelector(GA(6, 2), **settings).fit(flows.X[:rows], flows.y[:rows], checkpoint=path)

    first = fitted()
    if as_first_released:
        header, rest = path.read_text().split("\n", 1)
        path.write_text(header.partition(", scorer=")[0] + "\n" + rest)
    saved = path.read_bytes()
    for change in CHANGES:
        with pytest.raises(wb.RunError, match="other data, splits, learner or metric"):
            fitted(**change)
    assert fitted(engine="weka").selected_ == first.selected_
    assert path.read_bytes() == saved


def test_run_search_knows_the_scorer_behind_its_checkpoint(flows, tmp_path):
    def run(learner):
        scorer = wb.SubsetScorer(learner, flows.X, flows.y, folds=2)
        return run_search(GA(4, 1), scorer, 18, seed=0, checkpoint=tmp_path / "search.txt")

    run(wb.IBk(k=1))
    with pytest.raises(wb.RunError, match="other data"):
        run(wb.IBk(k=5))


def test_the_coder_counts_unseen_labels():
    coder = preprocessing.NominalCoder().fit(pd.DataFrame({"protocol": ["tcp", "udp"]}))
    with pytest.warns(preprocessing.UnseenCategoryWarning, match="2 in 'protocol'"):
        coder.transform(pd.DataFrame({"protocol": ["icmp", None, "tcp", "sctp"]}))


def test_declared_values_stay_values(cases):
    data = wb.read(cases / "declared-rare.arff")
    coder = preprocessing.NominalCoder().fit(data.X.head(5))
    assert coder.transform(data.X).isna().equals(data.X.isna())


def with_steps(*steps):
    @dataclass(kw_only=True, eq=False, repr=False)
    class Own(wb.GOAKNN):
        def _steps(self):
            return [preprocessing.NominalCoder(), *steps]

    return Own(max_evaluations=30, folds=2)


def test_a_subclasss_own_steps_are_applied(flows):
    twice = flows.take(np.arange(250) % 200)
    fitted = with_steps(VarianceThreshold(), StandardScaler()).fit(twice.X.assign(flat=1.0), twice.y)
    prepared = fitted.preprocess(twice.X.assign(flat=1.0))
    assert list(prepared) == fitted.searched_features_ == list(flows.X)
    np.testing.assert_allclose(prepared.std(ddof=0), 1)
    assert len(fitted.training_rows_) == 250
    with pytest.raises(wb.SettingError, match="PCA makes new columns"):
        with_steps(PCA(2)).fit(flows.X, flows.y)


def test_a_wide_table_is_ranked_without_a_task_for_each_pair_of_features(monkeypatch):
    from concurrent.futures import ThreadPoolExecutor

    tasks, submit = [], ThreadPoolExecutor.submit
    monkeypatch.setattr(ThreadPoolExecutor, "submit", lambda *given: tasks.append(1) or submit(*given))
    y = np.arange(100) % 2
    X = np.random.default_rng(0).normal(size=(100, 150)) + 2 * y[:, None]
    pd.testing.assert_series_equal(wb.rank(X, y, "mrmr", n_jobs=2), wb.rank(X, y, "mrmr"), check_exact=True)
    assert len(tasks) < 150


@pytest.mark.parametrize("spelling", ["10.0.{}.{}", "host {} of {}"])
def test_a_column_of_addresses_is_not_taken_for_information(spelling):
    data = synthetic_flows(4_000)
    hosts = np.random.default_rng(0).integers(1_500, size=4_000)
    X = data.X.assign(source=pd.Categorical([spelling.format(*divmod(host, 256)) for host in hosts]))
    assert "source" not in wb.rank(X, data.y, "mrmr").index[:6]
    assert "source" not in wb.Chi2Corr().fit(X, data.y).stages_["correlation"]


def test_a_wide_table_is_preprocessed_without_pandas_warnings():
    X = pd.DataFrame(np.random.default_rng(0).random((30, 150)))
    with warnings.catch_warnings(action="error"):
        steps = make_pipeline(preprocessing.Imputer(), preprocessing.MinMaxScaler())
        assert steps.fit_transform(X).assign(label="a").shape == steps.transform(X).assign(label="a").shape


def test_a_complete_search_is_not_reported_as_cut():
    X, y = np.random.default_rng(0).random((40, 120)), np.arange(40) % 2
    complete = wb.WrapperSelector(Forward(), preset="quick", max_features=2).fit(X, y)
    assert (complete.search_result_.evaluations, complete.notes_) == (239, [])
    cut = wb.WrapperSelector(Forward(), max_features=3, max_evaluations=300).fit(X, y)
    assert cut.notes_ == ["The Forward search was cut from 358 evaluations to 239."]


def test_a_selector_takes_infinite_cells_as_missing(flows):
    X = flows.X.assign(duration=flows.X.duration.mask(flows.X.index < 3, np.inf))
    fitted = wb.WrapperSelector(Forward(), max_features=1).fit(X, flows.y)
    assert fitted.notes_ == ["Infinite cells are treated as missing: 3 in 'duration'."]
    assert list(fitted.transform(X)) == fitted.selected_
