"""`wekabridge select`: from tables to a finished run folder."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from wekabridge.data import Dataset, require_columns
from wekabridge.errors import SettingError
from wekabridge.evaluation import audit
from wekabridge.evaluation.folds import cross_validation_folds
from wekabridge.runs import layout
from wekabridge.runs.finishing import finish
from wekabridge.runs.folder import Folder, claimed
from wekabridge.runs.observer import Observer
from wekabridge.runs.opening import Run, open_run
from wekabridge.runs.preparing import usable
from wekabridge.runs.recording import versions
from wekabridge.runs.repeating import Again, Material, derived_seeds, outcome_of, outcomes, summary
from wekabridge.runs.settings import Settings
from wekabridge.workers import Workers


def select(
    data: Dataset,
    test: Dataset | None,
    settings: Settings,
    out: Path,
    *,
    inputs: Sequence[Mapping[str, str]],
    command: Sequence[str],
    observer: Observer,
    reading: Mapping[str, Any] | None = None,
    resume: bool = False,
    engine: str = "auto",
    n_jobs: int | None = 1,
    client: Any = None,
) -> Run:
    """Select features on `data` and test them on `test`, or else on a third of `data` that is held out.

    The tables come without the columns of `settings.drop`, which is only recorded here.
    `inputs` are the records of the files that the tables came from, `reading` the options with which they
    were read, and `command` repeats the run.
    """
    started = time.monotonic()
    from_reading = {*data.notes, *(test.notes if test else ())}
    present = [*data.frame.columns, *settings.drop]
    data = usable(data)
    _require_features(settings.keep or (), data, present)
    test = test and usable(test, list(data.X.columns))
    fingerprint = [[record["role"], record["sha256"]] for record in inputs]
    request = {"command": "select", **asdict(settings), **(reading or {}), "target": data.target, "data": fingerprint}
    with claimed(out, request, resume=resume) as folder:
        if (out / layout.RESULT).exists():
            return open_run(out)
        material = Material(data, test, settings, engine, None if client else folder)
        split = material.split(settings.seed)
        notes = list(dict.fromkeys([*data.notes, *(test.notes if test else ())]))
        if test is None:
            notes.append(f"With no test file, a stratified third of the rows ({len(split.test.frame):,}) was held out.")
        observer.note(note for note in notes if note not in from_reading)
        observer.stage("Auditing")
        findings = audit(split.train, split.test)
        observer.note(findings)

        selector = settings.selector(settings.seed, engine=engine, n_jobs=n_jobs)
        progress = observer.stage("Selecting")
        selector.fit(
            split.train.X,
            split.train.y,
            client=client,
            checkpoint=folder.archive("search"),
            progress=progress,
        )
        observer.stage("Testing in Weka")
        result = finish(selector, split, folder, seed=settings.seed, n_jobs=n_jobs, train_rows=settings.train_rows)
        observer.note(result["notes"])
        if settings.repeats > 1 or settings.outer_folds:
            result |= _spreads(Workers(material, n_jobs, client), result, folder, observer)
        folder.finish(
            {
                "kind": "select",
                "command": list(command),
                "settings": asdict(settings),
                "seed": settings.seed,
                **result,
                "notes": [*notes, *result["notes"]],
                "audit": list(map(asdict, findings)),
                "inputs": list(inputs),
                "versions": versions(),
                "seconds": time.monotonic() - started,
            }
        )
    return open_run(out)


def _require_features(keep: Sequence[str], data: Dataset, present: Sequence[str]) -> None:
    require_columns(keep, present)
    if others := [name for name in keep if name not in data.X.columns]:
        raise SettingError(
            f"--keep names {others[0]!r}, which is not a feature. Name a numeric or nominal column "
            "that is neither the class nor in --drop."
        )


def _spreads(workers: Workers[Material], first: dict[str, Any], folder: Folder, observer: Observer) -> dict[str, Any]:
    settings, features, spreads = workers.shared.settings, list(first["features"]), {}
    if settings.repeats > 1:
        seeds = derived_seeds(settings.seed, settings.repeats)[1:]
        tasks = [Again(f"repeat-{number}", seed) for number, seed in enumerate(seeds, start=2)]
        others = outcomes(workers, tasks, folder, observer.stage("Repeating"))
        spreads["repeats"] = summary([outcome_of(settings.seed, first["selected"], first["test"]), *others], features)
    if settings.outer_folds:
        folds = cross_validation_folds(workers.shared.data.y, settings.outer_folds, settings.seed)
        tasks = [Again(f"fold-{number}", settings.seed, fold) for number, fold in enumerate(folds, start=1)]
        spreads["outer_folds"] = summary(outcomes(workers, tasks, folder, observer.stage("Outer folds")), features)
    return spreads
