"""Which of a set's files are at hand."""

import hashlib
import os
from pathlib import Path
from typing import TypeAlias

from wekabridge.datasets.catalogue import File, Source, simplified, source_named
from wekabridge.io.source import open_binary

Folder: TypeAlias = str | os.PathLike[str] | None

# Where unpacking CIC-IDS2017's archive leaves its files.
UNPACKED = ("", "MachineLearningCVE", "MachineLearningCSV/MachineLearningCVE")


def files(name: str, split: str = "train", data_dir: Folder = None) -> list[Path]:
    """The files at hand that `load` would read for this `name`, `split` and `data_dir`. Nothing is downloaded."""
    source = source_named(name)
    return list(at_hand(source, split, data_folder(data_dir)))


def named_folder(data_dir: Folder) -> Folder:
    return data_dir or os.environ.get("WEKABRIDGE_DATA")


def data_folder(data_dir: Folder) -> Path:
    """`data_dir`, else the folder in WEKABRIDGE_DATA, else the user's cache."""
    if folder := named_folder(data_dir):
        return Path(folder).expanduser()
    import pooch

    return Path(pooch.os_cache("wekabridge"))


def home_of(source: Source, folder: Path) -> Path:
    """Where a set's files belong in or under `folder`."""
    if simplified(folder.name) == simplified(source.name) or any(_find(f.name, [folder]) for f in source.files):
        return folder
    return next(iter(_own_folders(source, folder)), folder / source.name)


def at_hand(source: Source, split: str, folder: Path) -> dict[Path, File | None]:
    """Each file that is there, with the published file that it is a copy of; None for a stand-in."""
    wanted = source.files_of(split)
    places = [place / inner for place in (folder, *_own_folders(source, folder)) for inner in UNPACKED]
    found: dict[File, Path] = {}
    for file in source.files:
        if path := _find(file.name, places):
            # Many mirrors swap the names of UNSW-NB15's two files, so the content has the last word.
            content = checksum(path) if file.sha256 else ""
            found[next((other for other in source.files if other.sha256 == content), file)] = path
    if not found and source.stand_in and (path := _find(source.stand_in, places)):
        return {path: None}
    return {found[file]: file for file in wanted if file in found}


def checksum(path: Path) -> str:
    """The SHA-256 of a file's uncompressed content."""
    digest = hashlib.sha256()
    with open_binary(path) as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _own_folders(source: Source, folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*/")) if simplified(path.name) == simplified(source.name)]


def _find(name: str, places: list[Path]) -> Path | None:
    spellings = (name, f"{name}.gz", f"{name}_corrected")  # KDD Cup 99's archive unpacks to the last.
    return next((path for place in places for one in spellings if (path := place / one).is_file()), None)
