"""The public sets by name."""

from wekabridge.errors import SettingError
from wekabridge.published import SOURCES, Download, File, Source

__all__ = ["SOURCES", "Download", "File", "Source", "simplified", "source_named"]


def simplified(name: str) -> str:
    """A name without case or punctuation, so that NSL_KDD is nsl-kdd."""
    return "".join(filter(str.isalnum, name.lower()))


def source_named(name: str) -> Source:
    for source in SOURCES:
        if simplified(name) == simplified(source.name):
            return source
    raise SettingError(f"There is no data set {name!r}. Choose from {', '.join(s.name for s in SOURCES)}.")
