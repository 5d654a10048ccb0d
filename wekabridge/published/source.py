"""Where a published set comes from: its files, addresses, checksums and credit."""

from dataclasses import dataclass

from wekabridge.errors import SettingError
from wekabridge.published.layout import Layout

SPLITS = ("train", "test", "all")


@dataclass(frozen=True)
class Download:
    """An address, and the name and SHA-256 of what it serves."""

    url: str
    name: str
    sha256: str


@dataclass(frozen=True)
class File:
    """A published file. `sha256` is that of its uncompressed content."""

    name: str
    split: str
    sha256: str | None = None
    download: Download | None = None


@dataclass(frozen=True)
class Source:
    """A published set. `stand_in` names a sample that serves when none of its files is at hand."""

    name: str
    layout: Layout
    files: tuple[File, ...]
    rows: dict[str, int]
    credit: str
    stand_in: str | None = None

    def files_of(self, split: str) -> list[File]:
        if split not in SPLITS:
            raise SettingError(f"split is {split!r}; it must be one of {', '.join(SPLITS)}.")
        chosen = [file for file in self.files if split in (file.split, "all")]
        if not chosen:
            raise SettingError(f"{self.layout.title} has no {split} file. Load split='all' and hold out rows.")
        return chosen


def served(folder: str, name: str, split: str, sha256: str) -> File:
    """A file that is downloaded as it is from the address `folder`."""
    return File(name, split, sha256, Download(f"{folder}/{name.replace('+', '%2B')}", name, sha256))
