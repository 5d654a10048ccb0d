"""Weka's packages: those that the user has installed, and which one holds a missing class."""

import csv
import functools
import multiprocessing.util
import os
import shutil
import tempfile
from pathlib import Path

from wekabridge.bridge.settings import bundled


def weka_home() -> Path:
    """The folder in which Weka's package manager installs."""
    return Path(os.getenv("WEKA_HOME") or os.path.expanduser("~/wekafiles")).absolute()  # noqa: PTH111


def installed() -> list[str]:
    return sorted(path.parent.name for path in weka_home().glob("packages/*/Description.props"))


def package_of(class_name: str) -> str | None:
    """The package that holds a class, given its full name or the end of it."""
    ending = "." + class_name.removeprefix(".")
    with bundled("pkg_suggestions.csv").open(encoding="utf-8", newline="") as listing:
        return next((package for package, name in csv.reader(listing) if f".{name}".endswith(ending)), None)


@functools.cache
def scratch_home(real_home: Path) -> Path:
    """A stand-in for Weka's home folder that takes its logs and caches, and shares the installed packages."""
    scratch = _scratch_folder()
    # Weka looks in its cache of the repository for the packages that a package depends on.
    for name in ("packages", "native", "repCache"):
        if (real_home / name).is_dir():
            if os.name == "nt":  # Symbolic links need a privilege there.
                return real_home
            (scratch / name).symlink_to(real_home / name)
    return scratch


def as_package(jar: Path) -> Path:
    """A folder in which Weka takes a jar for an installed package."""
    folder = _scratch_folder() / jar.stem
    folder.mkdir()
    shutil.copy(jar, folder)
    (folder / "Description.props").write_text(f"PackageName={folder.name}\nVersion=1.0.0\nDepends=weka (>=3.8.0)\n")
    return folder


def _scratch_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="wekabridge-"))
    # Unlike atexit, this runs in worker processes too, and not in a forked copy of this one.
    multiprocessing.util.Finalize(None, shutil.rmtree, (folder, True), exitpriority=0)
    return folder
