"""Writing a file so that it is either complete or untouched."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wekabridge.errors import DataError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, whose file takes `path`'s place if all goes well."""
    destination = Path(path).expanduser().resolve()  # A symbolic link stays one.
    if not destination.parent.is_dir():
        raise DataError(f"Can't write {path}: there is no folder {destination.parent}.")
    if destination.exists() and not destination.is_file():
        raise DataError(f"Can't write {path}: it is a folder or a device. Give the name of a file.")
    temporary = destination.with_name(f".{uuid.uuid4().hex}{Path(path).suffix}")
    try:
        yield temporary
        if destination.exists():
            shutil.copymode(destination, temporary)
        temporary.replace(destination)
    finally:
        temporary.unlink(missing_ok=True)
