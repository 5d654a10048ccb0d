"""The figures in Weka's printed output, by name. Both the file's text and the replay's are read this way."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TypeAlias

Figures: TypeAlias = dict[str, str]

# Some of Weka's figures have the decimal mark of the computer's language.
_CELL = r"(?:-?\d+(?:[.,]\d+)?(?:E-?\d+)?|NaN|-?Infinity|\?)"
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:E-?\d+)?")
_HEADING = re.compile(r"^=== ?(\w[^=\n]*?) ?===[ \t]*$", re.MULTILINE)
_SUMMARY_LINE = re.compile(rf"([A-Z]\S*(?: \S+)*?(?: +\(Sf\))?) +({_CELL})(?: +(?:%|bits))?(?: +({_CELL}) +\S+)?")
_CLASS_FIGURES = re.compile(r"TP Rate|FP Rate|Precision|Recall|F-Measure|MCC|ROC Area|PRC Area")
_MATRIX_ROW = re.compile(r"([\d., ]+)\| +[a-z]+ = (.*)")
# Weka 3.7 printed these by default.
_NO_LONGER_PRINTED = ("Coverage of cases", "Mean rel. region size")


def sections(text: str) -> list[tuple[str, str]]:
    """Each `=== heading ===` and the text under it."""
    parts = _HEADING.split(text)
    return list(zip(parts[1::2], parts[2::2], strict=True))


def evaluation_figures(text: str) -> Figures:
    """The summary, accuracy by class and confusion matrix of one test of a classifier.

    >>> evaluation_figures("=== Summary ===\\nCorrectly Classified Instances    144     96      %")
    {'Correctly Classified Instances': '144', 'Correctly Classified Instances, share': '96'}
    """
    figures: Figures = {}
    for heading, body in sections(text):
        lines = [line.replace("\t", " ").strip() for line in body.splitlines() if line.strip()]
        if heading == "Detailed Accuracy By Class":
            figures.update(_by_class(lines))
        elif heading == "Confusion Matrix":
            figures.update(_matrix(lines))
        elif not heading.startswith(("Predictions", "Source code")):
            figures.update(_summary(lines))
    return figures


def class_labels(text: str) -> list[str]:
    """The labels in the last confusion matrix."""
    body = dict(sections(text)).get("Confusion Matrix", "")
    return [found[2] for line in body.splitlines() if (found := _MATRIX_ROW.fullmatch(line.strip()))]


def line_figures(text: str) -> Figures:
    """For output with no fixed form: the numbers on each line, named by its words or else by the line above.

    >>> line_figures("Clustered Instances\\n0   380 ( 67%)\\n1   189 ( 33%)\\nLog likelihood: -9.1")
    {'Clustered Instances': '0 380 67', 'Clustered Instances (2)': '1 189 33', 'Log likelihood': '-9.1'}
    """
    figures, seen, name = {}, Counter[str](), ""
    for line in _without_times(text).splitlines():
        words = re.findall(r"[^\W\d][\w.-]*", _NUMBER.sub(" ", line))
        name = " ".join(words) or name
        if numbers := _NUMBER.findall(line):
            seen[name] += 1
            figures[name if seen[name] == 1 else f"{name} ({seen[name]})"] = " ".join(numbers)
    return figures


def model_numbers(text: str) -> list[float]:
    """The numbers in a model's text, which don't depend on its layout."""
    return [float(number) for number in _NUMBER.findall(re.sub(r"(?<=\d),(?=\d)", ".", _without_times(text)))]


def same(one: str, other: str) -> bool:
    """Whether two printed figures are equal, to the last digit that Weka prints."""
    return _values(one) == _values(other)


def _values(figure: str) -> list[float | str]:
    cells = figure.replace(",", ".").replace("NaN", "?").split()
    return [float(cell) if _NUMBER.fullmatch(cell) else cell for cell in cells]


def _without_times(text: str) -> str:
    return re.sub(r"(?m)^Time taken.*", "", text)


def _summary(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        found = _SUMMARY_LINE.fullmatch(line) if len(line) < 200 else None
        if found and not line.startswith(_NO_LONGER_PRINTED):
            name = " ".join(found[1].split())
            yield name, found[2]
            if found[3]:
                yield f"{name}, {'share' if line.endswith('%') else 'for each row'}", found[3]


def _by_class(lines: list[str]) -> Iterator[tuple[str, str]]:
    names = _CLASS_FIGURES.findall(lines[0]) if lines else []
    for line in lines[1:]:
        cells = line.removeprefix("Weighted Avg.").split(maxsplit=len(names))
        label = cells[len(names)] if len(cells) > len(names) else "weighted average"
        yield from ((f"{name} ({label})", cell) for name, cell in zip(names, cells, strict=False))


def _matrix(lines: list[str]) -> Iterator[tuple[str, str]]:
    rows = [found for line in lines if (found := _MATRIX_ROW.fullmatch(line))]
    for row in rows:
        for count, column in zip(row[1].split(), rows, strict=False):
            yield f"{row[2]} classified as {column[2]}", count
