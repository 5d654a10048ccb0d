"""The text that the Explorer shows for a run in its Classify, Cluster or Select attributes tab."""

from __future__ import annotations

import re
from dataclasses import replace

from wekabridge.errors import DataError
from wekabridge.replaying.job import Job, Mode

START = re.compile(r"^(?:Scheme|Evaluator):", re.MULTILINE)
_MODES: dict[str, Mode] = {
    "cross-validation": "folds", "split": "split", "supplied test set": "test set", "training data": "training",
}  # fmt: skip


def parse_buffer(text: str) -> Job:
    """The run that a buffer describes."""
    if len(re.findall(r"(?m)^=== Run information ===", text)) > 1:
        raise DataError("it holds several runs. Save each in a file of its own.")
    if "=== Re-evaluation on test set ===" in text:
        raise DataError(
            "it re-evaluates a model on a further test set. Cut that part off, or use `wekabridge evaluate --model`."
        )
    head, *rest = re.split(r"(?m)^(?:Test|Evaluation) mode:", text, maxsplit=1)
    if not rest:
        raise DataError(
            "it has no line 'Test mode:', so it doesn't say how the scheme was tested. Save the whole buffer."
        )
    how, _, output = rest[0].partition("\n")
    evaluator, listed = _field(head, "Evaluator"), _listed_columns(head)
    scheme = evaluator or _field(head, "Scheme")
    if ".associations." in scheme:
        raise DataError("it is from the Associate tab, which isn't replayed. Use wekabridge.WekaAssociator.")
    job = Job(
        "select" if evaluator else "cluster" if re.match(r"\S*\.clusterers\.", scheme) else "classify",
        scheme,
        _mode(how),
        output,
        search=_field(head, "Search") or None,
        costs=_costs(output),
        relation=_field(head, "Relation"),
        n_rows=_count(head, "Instances"),
        n_columns=_count(head, "Attributes"),
        columns=listed[0],
        ignored=listed[1],
    )
    if found := re.search(r"(\d{1,9})-fold", how):
        job = replace(job, folds=int(found[1]))
    if found := re.search(r"split (\d+(?:\.\d+)?) ?%", how):
        job = replace(job, percent=float(found[1]))
    if found := re.search(r"cross-validation.*, seed: (-?\d{1,18}) ===", output):
        job = replace(job, seed=int(found[1]))
    if found := re.search(r"Class \(\w+\): \d+ (.*)\):$|^Class attribute: (.*)", output, re.MULTILINE):
        job = replace(job, target=found[1] or found[2])
    elif "Classes to clusters" in how:
        job = replace(job, target=job.ignored[-1] if job.ignored else -1)
    return job


def _field(head: str, name: str) -> str:
    found = re.search(rf"(?m)^{name}:(.*)", head)
    return found[1].strip() if found else ""


def _count(head: str, name: str) -> int | None:
    value = _field(head, name)
    return int(value) if re.fullmatch(r"[0-9]{1,12}", value) else None


def _mode(how: str) -> Mode:
    for words, mode in _MODES.items():
        if words in how:
            return mode
    raise DataError(f"its test mode {how.strip()!r} is none of the Explorer's.")


def _listed_columns(head: str) -> list[list[str]]:
    """The columns that were used, and those that were ignored. The Explorer lists none of a wide table."""
    listing = head.partition("Attributes:")[2].partition("\n")[2]
    used, _, ignored = ("" if "[list of attributes omitted]" in listing else listing).partition("Ignored:")
    return [[line.strip() for line in part.splitlines() if line.strip()] for part in (used, ignored)]


def _costs(output: str) -> list[list[float]] | None:
    found = re.match(r"Evaluation cost matrix:\n((?:[-\d. \tE]+\n)+)", output)
    if not found:
        return None
    try:
        return [[float(cell) for cell in line.split()] for line in found[1].splitlines() if line.strip()]
    except ValueError as error:
        raise DataError(f"its cost matrix is damaged ({error}).") from error
