"""Fixtures that run a script in a process of its own, since a process gets one JVM."""

import contextlib
import os
import signal
import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import wekabridge as wb
from wekabridge.bridge import jvm
from wekabridge.bridge.backend import java_class, wrap
"""


@pytest.fixture
def launch(tmp_path):
    processes = []

    def launch(script, **variables):
        (tmp_path / "script.py").write_text(PRELUDE + textwrap.dedent(script), encoding="utf-8")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        command = [sys.executable, "script.py"]
        processes.append(subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True, **pipes))
        return processes[-1]

    yield launch
    for process in processes:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # A child that outlived the script would hold its pipes open.
        process.communicate()


@pytest.fixture
def run(launch):
    def run(script, **variables):
        """What the script prints. It must exit cleanly, with nothing on standard error."""
        process = launch(script, **variables)
        out, err = process.communicate(timeout=120)
        assert (process.returncode, err) == (0, "")
        return out.strip()

    return run
