"""Replaying an Experimenter's setup. The XML is read as plain text, so nothing that it names is ever created."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from wekabridge.bridge.options import join
from wekabridge.errors import DataError
from wekabridge.evaluation import Experiment, ExperimentResult
from wekabridge.replaying.figures import Figures
from wekabridge.replaying.files import Places, with_class
from wekabridge.replaying.guard import harmless
from wekabridge.replaying.outcome import Attempt
from wekabridge.replaying.script import Script

_COMPARED = (
    "percent_correct", "kappa_statistic", "correlation_coefficient", "mean_absolute_error", "root_mean_squared_error",
)  # fmt: skip


@dataclass(frozen=True)
class Setup:
    """What an Experimenter's file asks for. `design` holds the keywords of `Experiment`."""

    schemes: list[str]
    data_files: list[str]
    design: dict[str, Any]
    class_first: bool
    results_file: str | None


def parse_setup(xml: str | bytes) -> Setup:
    try:
        return _setup(ElementTree.fromstring(xml))
    except DataError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise DataError(f"it is damaged, or not a setup that the Experimenter saved ({error}).") from error


def experiment(setup: Setup, places: Places, target: str | None) -> Attempt:
    """Run the experiment. If the results that Weka wrote are found, they are what it has to match."""
    script, datasets = Script(), {}
    for number, written in enumerate(setup.data_files, 1):
        path = (len(setup.data_files) == 1 and places.only_file) or places.require(written)
        data = places.read(script, variable := f"data_{number}", path)
        data = with_class(script, variable, data, target or data.frame.columns[0 if setup.class_first else -1])
        datasets[data.relation if data.relation not in datasets else f"{data.relation} ({number})"] = data
    plan = script.let("experiment", Experiment, list(map(harmless, setup.schemes)), datasets, **setup.design)
    results = script.let("results", plan.run, n_jobs=-1)
    script.lines.append("print(results)")
    recorded: Figures = {}
    if setup.results_file and (saved := places.find(setup.results_file)):
        try:
            theirs = ExperimentResult.load(saved)
        except DataError:
            script.notes.append(f"{saved} holds no results to compare with.")
        else:
            script.notes.append(f"The figures to match are the means in {saved}, where the setup has Weka write them.")
            recorded = _means(theirs)
    return Attempt(recorded, _means(results), results, results.to_text(), script)


def _means(results: ExperimentResult) -> Figures:
    """Schemes go by number, as in the Analyse tab. Weka's file has six decimals, so the means get four."""
    table = results.table
    names = [
        f"scheme {number + 1} on {name}"
        for number, name in zip(table["scheme"].factorize()[0], table["dataset"], strict=True)
    ]
    means = table.filter(_COMPARED).round(6).set_axis(names).groupby(level=0, sort=False).mean()
    return {f"{metric} of {name}": f"{value:.4f}" for metric, column in means.items() for name, value in column.items()}


def _setup(root: ElementTree.Element) -> Setup:
    if not root.attrib["class"].endswith("Experiment"):
        raise ValueError(f"it holds a {root.attrib['class']}")
    producer = _child(root, "resultProducer")
    kind, words = producer.attrib["class"].rpartition(".")[2], _options(producer)
    own, of_evaluator = words[: words.index("--")], words[words.index("--") + 1 :]
    evaluator = own[own.index("-W") + 1].rpartition(".")[2]
    if kind not in ("CrossValidationResultProducer", "RandomSplitResultProducer") or evaluator not in (
        "ClassifierSplitEvaluator", "RegressionSplitEvaluator",
    ):  # fmt: skip
        raise DataError(f"it uses {kind} with {evaluator}. Only the Experimenter's simple setups are replayed.")
    first, last = (int(_text(root, name)) for name in ("runLower", "runUpper"))
    design: dict[str, Any] = {"runs": last - first + 1, "regression": evaluator.startswith("Regression")}
    if first != 1:
        design["first_run"] = first
    if kind.startswith("Cross"):
        design["folds"] = int(own[own.index("-X") + 1])
    else:
        design |= {"percent": float(own[own.index("-P") + 1]), **({"keep_order": True} if "-R" in own else {})}
    output = root.find("*[@name='resultListener']/*[@name='outputFile']")
    files = [each.text or "" for each in _child(root, "datasets")]
    class_first = root.findtext("*[@name='classFirst']") == "true"
    return Setup(_schemes(root, of_evaluator), files, design, class_first, None if output is None else output.text)


def _schemes(root: ElementTree.Element, of_evaluator: list[str]) -> list[str]:
    if _text(root, "usePropertyIterator") != "true":
        return [join([of_evaluator[of_evaluator.index("-W") + 1], *of_evaluator[of_evaluator.index("--") + 1 :]])]
    if (varied := _text(_child(root, "propertyPath")[-1], "property")) != "classifier":
        raise DataError(f"it varies the property {varied!r}. Only setups that vary the classifier are replayed.")
    return [join([each.attrib["class"], *_options(each)]) for each in _child(root, "propertyArray")]


def _options(element: ElementTree.Element) -> list[str]:
    words = [_unescaped(word.text or "") for word in element.iterfind("*[@name='options']/*")]
    while words and not words[-1]:  # Older schemes pad their options with empty words.
        words.pop()
    return words


def _unescaped(text: str) -> str:
    """Weka escapes these itself, before XML does so again."""
    for entity, character in (("&#10;", "\n"), ("&#13;", "\r"), ("&#9;", "\t"), ("&quot;", '"'), ("&apos;", "'")):
        text = text.replace(entity, character)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _child(element: ElementTree.Element, name: str) -> ElementTree.Element:
    if (found := element.find(f"*[@name='{name}']")) is None:
        raise ValueError(f"it has no {name}")
    return found


def _text(element: ElementTree.Element, name: str) -> str:
    return _child(element, name).text or ""
