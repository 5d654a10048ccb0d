"""Downloading published files, with a checksum and a progress bar."""

import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from wekabridge.datasets.catalogue import Download, File
from wekabridge.errors import DataError
from wekabridge.io.atomic import replacing

TIMEOUT_SECONDS = 30


def fetch(files: Sequence[File], folder: Path) -> None:
    """Download those of the files that have an address into `folder`."""
    for download in dict.fromkeys(file.download for file in files if file.download):
        names = [file.name for file in files if file.download == download]
        path = folder / download.name
        # Pooch would replace a file that has another checksum, and it may be the user's own.
        if not path.exists():
            _retrieve(download, folder)
        if path.suffix == ".zip":
            _unpack(path, names)


def _retrieve(download: Download, folder: Path) -> None:
    import pooch

    columns = ("{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    try:
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            downloader = pooch.HTTPDownloader(progressbar=_Bar(progress, download.name), timeout=TIMEOUT_SECONDS)
            pooch.retrieve(download.url, f"sha256:{download.sha256}", download.name, folder, downloader=downloader)
    except (OSError, ValueError) as error:
        cause = type(error).__name__ if isinstance(error, OSError) else "its checksum is not the published one"
        raise DataError(
            f"Downloading {download.url} failed ({cause}). Put {download.name} in {folder} yourself."
        ) from error


def _unpack(path: Path, names: list[str]) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                if (name := PurePosixPath(member).name) in names:
                    with (
                        replacing(path.with_name(name)) as copy,
                        copy.open("wb") as out,
                        archive.open(member) as content,
                    ):
                        shutil.copyfileobj(content, out)
    except zipfile.BadZipFile as error:
        raise DataError(f"{path} is damaged ({error}). Delete it and download it again.") from None


class _Bar:
    """Rich's progress bar, with the few members of tqdm's that Pooch uses."""

    def __init__(self, progress: Progress, name: str) -> None:
        self.total = 0
        self._progress, self._task = progress, progress.add_task(name, total=None)

    def update(self, size: int) -> None:
        self._progress.update(self._task, total=self.total or None, advance=size)

    def reset(self) -> None:
        self._progress.reset(self._task)

    def close(self) -> None:
        self._progress.stop_task(self._task)
