"""A chi-square test and a correlation filter, for bagged SVMs (Hilool, Hashem and Jafer, 2021)."""

from dataclasses import dataclass

from wekabridge.checks import require_choice, require_share
from wekabridge.learners import SMO, Bagging, WekaSelector
from wekabridge.preprocessing import ColumnStep, Discretizer, Imputer, MinMaxScaler, SupervisedDiscretizer
from wekabridge.selection.aggregation import intersection
from wekabridge.selection.components import METHODS
from wekabridge.selection.methods.base import Method
from wekabridge.selection.methods.task import SelectionTask
from wekabridge.selection.rankers import chi_square, correlation_filter


@METHODS.register("chi2-corr")
@dataclass(kw_only=True, eq=False, repr=False)
class Chi2Corr(Method):
    """Keeps the features that both a correlation filter and a chi-square test keep. There is no search.

    Parameters
    ----------
    bins
        Numbers are first cut into bins: by default where Weka's supervised discretisation cuts the training rows,
        and else into this many of equal width.
    correlation, relevance, redundancy
        "pearson" keeps a feature whose |r| with the class is at least `relevance`, unless its |r| with
        one already kept reaches `redundancy`. "cfs" uses Weka's CfsSubsetEval instead.
    alpha
        The test's significance level.
    learner, preset, random_state, engine, n_jobs
        As for `Method`.

    Attributes
    ----------
    chi_square_, correlation_ : DataFrame
        Each feature's test, and what the Pearson filter found. `stages_` has both subsets and their
        intersection. The rest is as for `Method`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> Chi2Corr().fit(*load_iris(return_X_y=True)).stages_["chi-square"]
    ['x0', 'x1', 'x2', 'x3']
    """

    bins: int | None = None
    correlation: str = "pearson"
    relevance: float = 0.05
    redundancy: float = 0.95
    alpha: float = 0.05

    def _default_learner(self) -> Bagging:
        return Bagging(SMO(), n_estimators=3)

    def _steps(self) -> list[ColumnStep | str]:
        return [Imputer(), SupervisedDiscretizer() if self.bins is None else Discretizer(self.bins), MinMaxScaler()]

    def _select(self, task: SelectionTask) -> list[str]:
        require_choice("correlation", self.correlation, ("pearson", "cfs"))
        require_share("alpha", self.alpha)
        # Cutting the scaled bin numbers in the same way again changes nothing, and tells the test how they were cut.
        self.chi_square_ = chi_square(task.examples, bins=self.bins)
        self.correlation_ = correlation_filter(task.examples, relevance=self.relevance, redundancy=self.redundancy)
        for name, scores in (
            ("chi-square", self.chi_square_["statistic"]),
            ("correlation", self.correlation_["correlation"]),
        ):
            self.rankings_[name] = scores.sort_values(ascending=False, kind="stable")
        if self.correlation == "cfs":
            correlated = WekaSelector("CfsSubsetEval").fit(task.examples.to_dataset()).selected_
        else:
            correlated = list(task.X.columns[self.correlation_["kept"]])
        dependent = list(task.X.columns[self.chi_square_["p_value"] < self.alpha])
        both = intersection(correlated, dependent)
        self.stages_ = {"correlation": correlated, "chi-square": dependent, "intersection": both}
        if not both:
            self.notes_.append("No feature passes both steps, so the one with the smallest p-value stands alone.")
        return both or [str(self.chi_square_["p_value"].idxmin())]
