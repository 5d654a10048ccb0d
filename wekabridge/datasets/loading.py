"""A published set by its name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wekabridge import io
from wekabridge.data import Dataset
from wekabridge.datasets.catalogue import File, Source, source_named
from wekabridge.datasets.fetching import fetch
from wekabridge.datasets.finding import Folder, at_hand, checksum, data_folder, home_of, named_folder
from wekabridge.datasets.sampling import sample_rows
from wekabridge.errors import DataError, SettingError
from wekabridge.published import LABELLINGS


def load(
    name: str,
    split: str = "train",
    *,
    labels: str = "binary",
    data_dir: Folder = None,
    sample: int | Mapping[str, int] | None = None,
    seed: int = 0,
    keep: Sequence[str] = (),
    download: bool | None = None,
    encoding: str = "utf-8",
) -> Dataset:
    """Load the set with this `name`, with named columns and none that leak the class.

    `name` is "nsl-kdd", "kdd99", "unsw-nb15" or "cic-ids2017".
    `split` is "train", "test", or "all" for whichever files are at hand. CIC-IDS2017 has no test file.
    `labels` is "binary" (normal, attack), "family" or "fine". `keep` names leaking columns to keep.

    `data_dir` holds the files, gzipped or not, or a folder with the set's name. It defaults to
    WEKABRIDGE_DATA, and then to the user's cache. Missing files are downloaded to the cache, but to a
    folder of your own only with `download=True`. `encoding` is that of the files: CIC-IDS2017's longer
    edition, GeneratedLabelledFlows, is "cp1252".

    `sample` is a number of rows, stratified by family, or a count for each class, such as
    `{"Normal": 660, "DoS": 2100}`, drawn by `seed`. The frame's index is each row's position in the files, and
    `notes` says which files those were.
    """
    source, folder = source_named(name), data_folder(data_dir)
    if labels not in LABELLINGS:
        raise SettingError(f"labels is {labels!r}; it must be one of {', '.join(LABELLINGS)}.")
    found = at_hand(source, split, folder)
    if download or (download is None and not found and not named_folder(data_dir)):
        found = fetch_missing(source, split, folder)
    if not found:
        raise DataError(_absence(source, split, folder))
    data = io.read(list(found), layout=False, encoding=encoding)
    if not source.layout.labels_are_published(data.frame):
        raise DataError(f"{next(iter(found))} doesn't have the columns and labels of {source.layout.title}.")
    notes = _provenance(source, split, found, len(data.frame))
    if sample is not None:
        rows, sample_notes = sample_rows(data.frame, source.layout, sample, seed)
        data = Dataset(data.frame.iloc[rows], notes=data.notes)
        notes += sample_notes
    data = source.layout.apply(data, labels, keep)
    return replace(data, relation=f"{source.name}-{split}", notes=[*notes, *data.notes])


def fetch_missing(source: Source, split: str, folder: Path) -> dict[Path, File | None]:
    """Download what isn't at hand, and return what is then."""
    present = at_hand(source, split, folder).values()
    fetch([file for file in source.files_of(split) if file not in present], home_of(source, folder))
    return at_hand(source, split, folder)


def _absence(source: Source, split: str, folder: Path) -> str:
    wanted = source.files_of(split)
    message = f"{source.layout.title} is not at hand. Put {', '.join(file.name for file in wanted)} "
    message += f"(gzipped or not) in {home_of(source, folder)}"
    if any(file.download for file in wanted):
        message += f", or run `wekabridge datasets {source.name} --download` with the same data folder"
    if others := at_hand(source, "all", folder):
        message += f". With split='all', {', '.join(path.name for path in others)} would be used"
    return f"{message}."


def _provenance(source: Source, split: str, found: dict[Path, File | None], n_rows: int) -> list[str]:
    title = source.layout.title
    notes = [f"{title}: read {n_rows:,} rows from {', '.join(path.name for path in found)}."]
    published = sum(count for part, count in source.rows.items() if split in (part, "all"))
    if None in found.values():
        notes.append(f"This is only a sample of {title}, whose {len(source.files)} files have {published:,} rows.")
    elif lacking := [file.name for file in source.files_of(split) if file not in found.values()]:
        notes.append(f"The published set has {published:,} rows. Not at hand: {', '.join(lacking)}.")
    elif n_rows != published:
        notes.append(f"The published files have {published:,} rows, so these are not the same.")
    for path, file in found.items():
        if file and not path.name.startswith(file.name):
            notes.append(f"{path.name} has the content of the published {file.name}, and was used as that.")
        elif file and file.sha256 and checksum(path) != file.sha256:
            notes.append(f"{path.name} differs from the published file, going by its checksum.")
    if "test" not in source.rows and split == "train":
        notes.append(f"{title} is published without a split, so these are all its rows at hand.")
    return notes
