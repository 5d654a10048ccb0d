"""The names in a run folder. docs/runs.md describes each."""

import hashlib
from pathlib import Path

FORMAT_VERSION = 1

REQUEST = "request.json"
RESULT = "result.json"
MODEL = "model.model"
PREPROCESSING = "preprocessing.json"
REPORT = "report.html"
ARCHIVES = "archives"
LOCK = ".lock"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
