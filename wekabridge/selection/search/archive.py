"""Every subset scored so far: the search's cache and, when it has a file, its checkpoint.

The file is text and only ever grows. Its first line names the search and, where it can, what scores it.
Each other line holds a mask as 0s and 1s, the score to the last bit
(`nan` where the learner failed) and a CRC-32 of those two.
"""

import os
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from wekabridge.data import Bools, Floats
from wekabridge.errors import RunError, SettingError
from wekabridge.own_code import code_digest

SIGNATURE = b"# wekabridge search archive 1: "
SCORER = b", scorer="
CODE = "code "
RESCORED = 8  # Of the entries in a file that doesn't name its scorer.


class Archive:
    """Scores masks through `score`, but none of them twice, not even after a restart.

    `settings` is one line that describes the search; a file that was written under another is refused.
    So is one whose scores came from other data, splits, learner or metric, if `score` has a `fingerprint` of those.
    Any other `score` is known by its code.
    """

    def __init__(self, score: Callable[[Bools], Floats], path: Path | None = None, settings: str = "") -> None:
        self._score = score
        self._path = path
        self._scores: dict[bytes, float] = {}
        if path is not None:
            scorer = getattr(score, "fingerprint", None) or CODE + code_digest(score)
            self._resume(path, SIGNATURE + " ".join(settings.split()).encode(), scorer.encode())

    def scores(self, masks: Bools) -> Floats:
        keys = [row.tobytes() for row in masks.astype(np.uint8) + ord("0")]
        new = {key: row for row, key in enumerate(keys) if key not in self._scores}
        if new:
            found = dict(zip(new, self._score_afresh(masks[list(new.values())]).tolist(), strict=True))
            self._append(b"".join(_line(key, score) + b"\n" for key, score in found.items()))
            self._scores.update(found)
        return np.array([self._scores[key] for key in keys])

    def _score_afresh(self, masks: Bools) -> Floats:
        scores = np.asarray(self._score(masks), dtype=np.float64)
        if scores.shape != (len(masks),):
            raise SettingError(
                f"The score function gave shape {scores.shape} for {len(masks)} masks. "
                "It must give one number for each mask."
            )
        return np.where(np.isfinite(scores), scores, np.nan)

    def _resume(self, path: Path, search: bytes, scorer: bytes) -> None:
        header = search + SCORER + scorer if scorer else search
        text = path.read_bytes() if path.exists() else b""
        # A kill or a full disk can stop a write anywhere, so only lines that have their end count.
        whole = text[: text.rfind(b"\n") + 1]
        if not text.startswith(SIGNATURE) and not SIGNATURE.startswith(text):
            raise RunError(f"{path} is not a search archive. Give another path for the checkpoint.")
        found, *lines = whole.splitlines() or [header]
        found, _, their_scorer = found.partition(SCORER)
        if found != search:
            theirs, ours = (line.removeprefix(SIGNATURE).decode(errors="replace") for line in (found, search))
            raise RunError(
                f"{path} belongs to another search: it has {theirs}, and this one has {ours}. "
                "Resume with the same settings, or start afresh elsewhere."
            )
        for number, line in enumerate(lines, start=2):
            entry = _parse(line)
            if entry is None:
                raise RunError(f"Line {number} of {path} is damaged. Delete that line to have its subset scored again.")
            self._scores[entry[0]] = entry[1]
        if their_scorer != scorer and ((their_scorer and scorer) or not self._scores_hold()):
            raise RunError(
                f"{path} holds scores from other data, splits, learner or metric. "
                "Resume with the same ones, or give another path for the checkpoint."
            )
        if whole != text:
            os.truncate(path, len(whole))
        if not whole:
            self._append(header + b"\n")

    def _scores_hold(self) -> bool:
        """Whether some of the saved scores, from first to last, come out the same again."""
        keys = list(self._scores)[:: max(1, len(self._scores) // RESCORED)]
        masks = np.array([np.frombuffer(key, np.uint8) == ord("1") for key in keys])
        saved = [self._scores[key] for key in keys]
        return not keys or np.allclose(self._score_afresh(masks), saved, rtol=0, atol=1e-12, equal_nan=True)

    def _append(self, text: bytes) -> None:
        if self._path is None:
            return
        try:
            with self._path.open("ab") as file:
                file.write(text)
        except OSError as error:
            raise RunError(
                f"The search can't be saved in {self._path}: {error.strerror}. "
                "Put that right and resume; what was saved before is safe."
            ) from error


def _line(key: bytes, score: float) -> bytes:
    entry = b"%b %r" % (key, score)
    return b"%b %08x" % (entry, zlib.crc32(entry))


def _parse(line: bytes) -> tuple[bytes, float] | None:
    try:
        key, digits, _ = line.split()
        score = float(digits)
    except ValueError:
        return None
    return (key, score) if line == _line(key, score) else None
