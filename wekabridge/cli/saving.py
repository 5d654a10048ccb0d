"""A command never replaces a file unasked, and says so before it does any work."""

from pathlib import Path
from typing import Annotated

from typer import Option

from wekabridge.errors import SettingError

Force = Annotated[bool, Option("--force", help="Replace output files that exist.")]


def require_free(path: Path | None, *, force: bool) -> None:
    if path is None:
        return
    if path.is_dir():
        raise SettingError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not force:
        raise SettingError(f"{path} exists. Give another name, or --force to replace it.")
    if not path.resolve().parent.is_dir():
        raise SettingError(f"Can't write {path}: there is no folder {path.parent}.")


def require_free_table(path: Path | None, *, force: bool) -> None:
    """As `require_free`, for a table, whose extension must name its format."""
    from wekabridge.io.formats import require_known

    require_free(path, force=force)
    if path is not None:
        require_known(path)
