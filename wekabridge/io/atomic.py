"""Writing a file so that it is either complete or untouched, and never in the place of an input."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wekabridge.errors import DataError, SettingError
from wekabridge.io.source import companion

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def require_writable(outputs: Iterable[Path | None], inputs: Iterable[Path | None], force: bool) -> None:
    """Refuse, before any work is done, an output that can't be written or that would replace another file.

    `force` allows replacing a file, but never one of the `inputs`, or a file that is in a folder among them.
    None stands for a file that wasn't asked for.
    """
    sources = [source.expanduser() for source in inputs if source is not None and source.expanduser().exists()]
    pairs = [companion(source, suffix) for source in sources if source.is_file() for suffix in (".names", ".data")]
    sources += filter(None, pairs)
    seen = set()
    for path in (output.expanduser() for output in outputs if output is not None):
        if (place := os.path.normcase(path.resolve())) in seen:
            raise SettingError(f"{path} is named for two outputs. Give each its own file.")
        seen.add(place)
        if path.is_dir():
            raise SettingError(f"{path} is a folder. Give the name of a file.")
        if not path.resolve().parent.is_dir():
            raise SettingError(f"Can't write {path}: there is no folder {path.parent}.")
        if not path.exists():
            continue
        if any(own.samefile(source) for own in (path, *path.resolve().parents) for source in sources):
            raise SettingError(f"{path} is an input, and would be overwritten. Give another name.")
        if not force:
            raise SettingError(f"{path} exists. Give another name, or --force (force=True) to replace it.")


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
    except OSError as error:
        # A failed write names no file, and a failed open names the temporary one.
        if error.errno in _NO_ROOM or error.filename == str(temporary):
            raise OSError(error.errno, os.strerror(error.errno or 0), str(path)) from error
        raise
    finally:
        temporary.unlink(missing_ok=True)
