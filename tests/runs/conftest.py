import shutil
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def finished_run(samples, tmp_path_factory):
    """A small run, made by the real command. Don't change it: use `run_copy`."""
    out = tmp_path_factory.mktemp("runs") / "flows"
    command = ["select", samples / "flows.arff", "--out", out, "--method", "goa-knn", "--max-evaluations", "90"]
    subprocess.run([sys.executable, "-m", "wekabridge", *command], check=True, capture_output=True)
    return out


@pytest.fixture
def run_copy(finished_run, tmp_path):
    return shutil.copytree(finished_run, tmp_path / "run")
