"""`wekabridge verify`: does plain Weka, given only the exported files, find what the run reports?"""

import math
from typing import NamedTuple

from wekabridge.bridge.plain import plain_confusion
from wekabridge.errors import SettingError, WekaError
from wekabridge.runs.observer import Observer
from wekabridge.runs.opening import Run
from wekabridge.runs.schema import Evaluation, ResultFile
from wekabridge.workers import Workers


class Verdict(NamedTuple):
    check: str
    passed: bool
    detail: str


def verify(run: Run, *, observer: Observer, n_jobs: int | None = 1) -> list[Verdict]:
    """Train and test again in new Java processes, compare the confusion matrices, and check the files' sums."""
    result = ResultFile.model_validate(run.result)
    evaluations = [each for each in (result.test, result.baseline, *result.evaluations) if each.weka]
    progress, verdicts = observer.stage("Running plain Weka"), []
    for verdict in Workers(run, n_jobs).map(_repeat, evaluations):
        verdicts.append(verdict)
        progress(len(verdicts), len(evaluations))
    damage = [f"{name} {problem}" for name in result.files if (problem := run.damage(name))]
    return [
        *verdicts,
        Verdict("files", not damage, "; ".join(damage) or f"{len(result.files)} checksums match"),
    ]


def _repeat(run: Run, evaluation: Evaluation) -> Verdict:
    assert evaluation.weka is not None
    try:
        found = plain_confusion(evaluation.scheme, run.path, **evaluation.weka.model_dump())
    except (SettingError, WekaError) as error:
        return Verdict(evaluation.name, False, str(error))
    if found != evaluation.confusion:
        return Verdict(evaluation.name, False, f"the run has {evaluation.confusion}, but plain Weka gives {found}")
    rows, right = sum(map(sum, found)), sum(row[at] for at, row in enumerate(found))
    # A row that Weka leaves unclassified is in no cell of the matrix, and lowers the accuracy.
    if evaluation.accuracy > right / max(rows, 1) and not math.isclose(evaluation.accuracy * rows, right):
        return Verdict(evaluation.name, False, f"the run's accuracy of {evaluation.accuracy} doesn't fit its matrix")
    return Verdict(evaluation.name, True, f"the same confusion matrix: {right:,} of {rows:,} rows right")
