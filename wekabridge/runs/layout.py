"""The names in a run folder. docs/runs.md describes each."""

import hashlib
from pathlib import Path

FORMAT_VERSION = 2

REQUEST = "request.json"
RESULT = "result.json"
MODEL = "model.model"
PREPROCESSING = "preprocessing.json"
TEST_ROWS = "test-rows.csv"
REPORT = "report.html"
ARCHIVES = "archives"
LOCK = ".lock"
PREPARED = "-prepared"  # Ends the relation of rows that steps have changed, and so that of their model.


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
