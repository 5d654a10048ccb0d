from dataclasses import replace

import pytest

from tests.datasets.made_up import kdd_rows
from wekabridge.datasets import catalogue


@pytest.fixture(autouse=True)
def no_real_addresses(monkeypatch):
    """No test can reach the real servers, because the catalogue has lost their addresses."""
    offline = [
        replace(source, files=tuple(replace(file, download=None) for file in source.files))
        for source in catalogue.SOURCES
    ]
    monkeypatch.setattr(catalogue, "SOURCES", offline)


@pytest.fixture
def folder(tmp_path):
    """A data folder with a made-up training file in NSL-KDD's layout."""
    (tmp_path / "NSL_KDD").mkdir()
    (tmp_path / "NSL_KDD" / "KDDTrain+.txt").write_text(kdd_rows(normal=60, smurf=30, satan=9, perl=1))
    return tmp_path
