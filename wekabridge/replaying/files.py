"""Finding the data of a job, and making it the table that Weka had."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from wekabridge.data import Dataset
from wekabridge.errors import DataError
from wekabridge.io import formats, read
from wekabridge.io.source import open_binary
from wekabridge.learners import WekaFilter
from wekabridge.replaying.relation import filter_scheme, split_relation
from wekabridge.replaying.script import Script

_HEADER_BYTES = 1 << 16


@dataclass(frozen=True)
class Places:
    """Where data may be: what the user has `given`, files or folders, and else near the replayed file."""

    given: Sequence[Path]
    near: Path
    encoding: str

    def __post_init__(self) -> None:
        if absent := [path for path in self.given if not path.exists()]:
            raise DataError(f"There is no file {absent[0]}.")

    @property
    def only_file(self) -> Path | None:
        return self.given[0] if len(self.given) == 1 and self.given[0].is_file() else None

    def find(self, written: str) -> Path | None:
        """The file that another computer knew by this path."""
        path = PureWindowsPath(written)
        candidates = [place / path.name if place.is_dir() else place for place in self.given]
        # Merely looking at a network path would contact its host.
        if not path.drive.startswith("\\\\"):
            candidates += [Path(path.as_posix()), self.near / path.as_posix()]
        candidates += [self.near / path.name, Path(path.name)]
        return next((each for each in candidates if each.name == path.name and _is_file(each)), None)

    def require(self, written: str, option: str = "--data") -> Path:
        if found := self.find(written):
            return found
        raise DataError(f"There is no file {written} here. Give it, or its folder, with {option}.")

    def with_relation(self, relation: str) -> Path:
        """The one file that is named after a relation or declares it, after its filters or before them."""
        base = split_relation(relation)[0]
        for folder in self.given or (self.near, Path()):
            files = sorted(folder.iterdir()) if folder.is_dir() else [folder]
            names = {path: list(_names_of(path)) for path in files if _is_file(path)}
            exact, unfiltered = ([path for path in names if name in names[path]] for name in (relation, base))
            found = exact or unfiltered
            if len(found) > 1:
                raise DataError(
                    f"Both {found[0]} and {found[1]} may be the data {base!r}. Give the right one with --data."
                )
            if found:
                return found[0]
        raise DataError(
            f"A buffer doesn't hold its data, and no file here is the relation {base!r}. Give it with --data."
        )

    def read(self, script: Script, name: str, path: Path) -> Dataset:
        """A file as Weka reads it: with all its columns, and with the labels of a CSV file in Weka's order."""
        text: dict[str, Any] = {} if self.encoding == "utf-8" else {"encoding": self.encoding}
        if formats.format_in(path) != "csv":
            return script.let(name, read, path, **text)
        texts = [a.name for a in read(path, layout=False, needed=lambda _: False, **text).schema if a.kind != "numeric"]
        data = script.let(name, read, path, types=dict.fromkeys(texts, "string") or None, layout=False, **text)
        if not texts:
            return data
        to_labels = script.let("to_labels", WekaFilter, "StringToNominal -R first-last")
        frame = script.let(name, to_labels.fit_transform, script.attribute(data, "frame"))
        return script.let(name, Dataset, frame, relation=data.relation)


def with_class(script: Script, name: str, data: Dataset, target: str) -> Dataset:
    return data if target == data.target and not data.class_candidates else script.let(name, data.with_target, target)


def filtered(
    script: Script, relation: str, target: str | None, data: Dataset, test: Dataset | None
) -> tuple[Dataset, Dataset | None]:
    """The tables after those of the relation's filters that they haven't had yet. `target` is their class, if any."""
    entries = split_relation(relation)[1]
    train_done, test_done = (_common(entries, table) for table in (data, test))
    for position, entry in enumerate(entries):
        # A MultiFilter's parts have entries of their own.
        if position < train_done or entry.startswith("weka.filters.MultiFilter"):
            continue
        scheme = filter_scheme(entry)
        step = script.let("step", WekaFilter, scheme)
        if target is None and ".unsupervised." in scheme.split()[0]:
            frame = script.let("data", step.fit_transform, script.attribute(data, "frame"))
            data = script.let("data", Dataset, frame)
            continue
        data = with_class(script, "data", data, target if target and target in data.frame else data.target)
        data = script.let("data", step.fit_transform, data)
        if test is not None and not test_done and ".instance." not in scheme.split()[0]:
            test = script.let("test", step.transform, test)
    return data, test


def _common(entries: list[str], data: Dataset | None) -> int:
    own = [] if data is None else split_relation(data.relation)[1]
    return len(own) if entries[: len(own)] == own else 0


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # The name is too long, or holds what no name may.
        return False


def _names_of(path: Path) -> Iterator[str]:
    """What a table's relation may be called, without reading its rows."""
    if formats.extension(path) == ".arff":
        with open_binary(path) as stream:
            for line in stream.read(_HEADER_BYTES).decode(errors="replace").splitlines():
                if line.strip().lower().startswith("@relation"):
                    yield line.strip()[len("@relation") :].strip().strip("'\"")
    elif formats.extension(path) in (".csv", ".xrff"):
        yield formats.relation_of(path)
