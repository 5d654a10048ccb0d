"""Downloading published files, with a checksum and a progress bar."""

import shutil
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from wekabridge.datasets.catalogue import Download, File
from wekabridge.errors import DataError
from wekabridge.io.atomic import replacing
from wekabridge.progress import progress_bar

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
    import requests

    try:
        with progress_bar() as progress:
            bar = _Bar(progress.stage(f"Downloading {download.name}"))
            downloader = pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT_SECONDS)
            pooch.retrieve(download.url, f"sha256:{download.sha256}", download.name, folder, downloader=downloader)
    except requests.HTTPError as error:
        response: Any = error.response
        status = response.status_code
        meaning = "it is busy, so try again later" if status == 429 or status >= 500 else "it doesn't offer the file"
        cause = f"the server answered {status} {response.reason}: {meaning}"
    except requests.Timeout:
        cause = f"the server was silent for {TIMEOUT_SECONDS} seconds"
    except requests.RequestException as error:
        cause = f"the connection failed or broke off, with {type(error).__name__}"
    except OSError as error:
        raise DataError(f"Can't write {folder / download.name}: {error.strerror}.") from error
    except ValueError:
        cause = "its checksum is not the published one"
    else:
        return
    raise DataError(f"Downloading {download.url} failed ({cause}). Put {download.name} in {folder} yourself.")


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


@dataclass
class _Bar:
    """A stage of progress, with the few members of tqdm's bar that Pooch uses."""

    advance: Callable[[int, int], None]
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        self.advance(self.done, max(self.done, self.total))

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass
