"""Weka's own Evaluation, run in bulk over predictions that were already made."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wekabridge.bridge.backend import doubles, java_class
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.transfer import to_java
from wekabridge.data import Attribute, Floats, Schema, Table

# Each figure under the Experimenter's name for it, with the method of Evaluation that gives it.
_ERRORS = {
    "Number_of_testing_instances": "numInstances",
    "Number_unclassified": "unclassified",
    "Percent_unclassified": "pctUnclassified",
    "Mean_absolute_error": "meanAbsoluteError",
    "Root_mean_squared_error": "rootMeanSquaredError",
    "Relative_absolute_error": "relativeAbsoluteError",
    "Root_relative_squared_error": "rootRelativeSquaredError",
}
_REGRESSION = {"Correlation_coefficient": "correlationCoefficient", **_ERRORS}
_CLASSIFICATION = {
    "Number_correct": "correct",
    "Number_incorrect": "incorrect",
    "Percent_correct": "pctCorrect",
    "Percent_incorrect": "pctIncorrect",
    "Kappa_statistic": "kappa",
    **_ERRORS,
    "SF_prior_entropy": "SFPriorEntropy",
    "SF_scheme_entropy": "SFSchemeEntropy",
    "SF_entropy_gain": "SFEntropyGain",
    "SF_mean_prior_entropy": "SFMeanPriorEntropy",
    "SF_mean_scheme_entropy": "SFMeanSchemeEntropy",
    "SF_mean_entropy_gain": "SFMeanEntropyGain",
    "KB_information": "KBInformation",
    "KB_mean_information": "KBMeanInformation",
    "KB_relative_information": "KBRelativeInformation",
    "Weighted_avg_true_positive_rate": "weightedTruePositiveRate",
    "Weighted_avg_false_positive_rate": "weightedFalsePositiveRate",
    "Weighted_avg_true_negative_rate": "weightedTrueNegativeRate",
    "Weighted_avg_false_negative_rate": "weightedFalseNegativeRate",
    "Weighted_avg_IR_precision": "weightedPrecision",
    "Weighted_avg_IR_recall": "weightedRecall",
    "Weighted_avg_F_measure": "weightedFMeasure",
    "Weighted_avg_matthews_correlation": "weightedMatthewsCorrelation",
    "Weighted_avg_area_under_ROC": "weightedAreaUnderROC",
    "Weighted_avg_area_under_PRC": "weightedAreaUnderPRC",
    "Unweighted_macro_avg_F_measure": "unweightedMacroFmeasure",
    "Unweighted_micro_avg_F_measure": "unweightedMicroFmeasure",
    "Coverage_of_Test_Cases_By_Regions": "coverageOfTestCasesByPredictedRegions",
    "Size_of_Predicted_Regions": "sizeOfPredictedRegions",
}
_COSTS = {"Total_cost": "totalCost", "Average_cost": "avgCost"}
_PER_CLASS = {
    "True_positive_rate": "truePositiveRate",
    "False_positive_rate": "falsePositiveRate",
    "True_negative_rate": "trueNegativeRate",
    "False_negative_rate": "falseNegativeRate",
    "IR_precision": "precision",
    "IR_recall": "recall",
    "F_measure": "fMeasure",
    "Matthews_correlation": "matthewsCorrelationCoefficient",
    "Area_under_ROC": "areaUnderROC",
    "Area_under_PRC": "areaUnderPRC",
    "Num_true_positives": "numTruePositives",
    "Num_false_positives": "numFalsePositives",
    "Num_true_negatives": "numTrueNegatives",
    "Num_false_negatives": "numFalseNegatives",
}


class Prior(NamedTuple):
    """The distinct training classes and their total weights, against which Weka's errors are relative."""

    classes: Floats
    weights: Floats


@dataclass(frozen=True)
class Tested:
    """One trained model's predictions. Classes are numbers or labels' positions, with NaN for missing."""

    prior: Prior | None  # None for a model whose training rows aren't known.
    actual: Floats
    weights: Floats
    predicted: Floats
    distributions: Floats


@dataclass(frozen=True)
class Report:
    """All that Weka says about some predictions. A figure that it prints as `?` is NaN."""

    figures: dict[str, float]
    per_class: dict[str, list[float]]
    text: str
    text_with_entropy: str


@java_call
def assess(
    target: Attribute, tests: Iterable[Tested], areas: Sequence[tuple[float, float]], costs: Floats | None
) -> Report:
    """Pool the predictions, as cross-validation pools its folds. `areas` are under each class's two curves."""
    nothing = np.empty(0)
    evaluation = java_class("wekabridge.Replay")(
        _classes(target, nothing, nothing), doubles(nothing if costs is None else costs)
    )
    for test in tests:
        if test.prior is None:
            evaluation.useNoPriors()
        else:
            evaluation.setPriors(_classes(target, *test.prior))
        rows = _classes(target, test.actual, test.weights)
        evaluation.record(rows, doubles(test.distributions), doubles(test.predicted))
    for label, (under_roc, under_precision_recall) in enumerate(areas):
        evaluation.setAreas(label, under_roc, under_precision_recall)
    summary = str(evaluation.toSummaryString("", False))
    if target.kind != "nominal":
        return Report(_figures(evaluation, _REGRESSION), {}, summary, summary)
    per_class = {
        name: [float(getattr(evaluation, method)(label)) for label in range(len(target.labels))]
        for name, method in _PER_CLASS.items()
    }
    tables = f"\n{evaluation.toClassDetailsString()}\n{evaluation.toMatrixString()}"
    figures = _figures(evaluation, _CLASSIFICATION if costs is None else _CLASSIFICATION | _COSTS)
    return Report(figures, per_class, summary + tables, evaluation.toSummaryString("", True) + tables)


def figure_names(*, regression: bool) -> list[str]:
    """The names that `assess` gives its figures, overall and by class."""
    return list(_REGRESSION if regression else _CLASSIFICATION | _PER_CLASS)


def _classes(target: Attribute, values: Floats, weights: Floats) -> Any:
    return to_java(Table(Schema((target,)), values[:, None], weights=weights), class_index=0)


def _figures(evaluation: Any, methods: dict[str, str]) -> dict[str, float]:
    return {name: float(getattr(evaluation, method)()) for name, method in methods.items()}
