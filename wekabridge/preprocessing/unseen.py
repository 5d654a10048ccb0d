"""The warning that counts cells whose category training never declared."""

import warnings
from collections.abc import Mapping


class UnseenCategoryWarning(UserWarning):
    """Some cells hold categories that training never declared; they were treated as missing."""


def warn_of_unseen(unseen: Mapping[str, int]) -> None:
    if unseen:
        counts = ", ".join(f"{count} in {name!r}" for name, count in unseen.items())
        message = f"Cells with a category that training never saw were treated as missing: {counts}."
        warnings.warn(message, UnseenCategoryWarning, stacklevel=2)
