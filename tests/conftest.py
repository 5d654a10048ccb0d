import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets."""
    if not os.environ.get("WEKABRIDGE_DATA"):
        pytest.skip("set WEKABRIDGE_DATA to the folder of real data sets")
    return Path(os.environ["WEKABRIDGE_DATA"]).resolve()


@pytest.fixture(scope="session")
def samples():
    """The folder of sample files that come with the project."""
    return Path(__file__).parents[1] / "arff"


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command in this process, which saves starting a JVM, and return what a subprocess would."""
    from wekabridge.cli.app import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wekabridge", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def cases():
    """The folder of small, awkward input files that were written for these tests."""
    return Path(__file__).parent / "cases"
