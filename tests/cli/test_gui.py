import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

import wekabridge as wb


@pytest.fixture(autouse=True)
def weka_home(tmp_path, monkeypatch):
    """The Explorer uses the real Weka home, and this keeps it away from the developer's."""
    monkeypatch.setenv("WEKA_HOME", str(tmp_path / "wekafiles"))
    return tmp_path / "wekafiles"


@pytest.fixture
def screen(monkeypatch):
    """A virtual display, and a function that runs xdotool on it."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield lambda *words: subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout
        server.terminate()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 has a DISPLAY to take away")
def test_without_a_display_the_error_says_so(cli, samples, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    done = cli("gui", samples / "breast-cancer.arff")
    assert done.returncode == 2
    assert "needs a display" in done.stderr


def test_a_folder_that_is_no_run_is_refused(cli, tmp_path):
    done = cli("gui", tmp_path)
    assert done.returncode == 2
    assert "not a run folder" in done.stderr


@pytest.mark.slow
def test_the_explorer_opens_on_a_runs_rows_with_no_dialog_or_download(cli, samples, tmp_path, screen, weka_home):
    run = tmp_path / "my run"
    assert cli("select", samples / "breast-cancer.arff", "--method", "chi2-corr", "--out", run).returncode == 0
    log = weka_home / "weka.log"
    gui = subprocess.Popen([sys.executable, "-m", "wekabridge", "gui", run], start_new_session=True)
    try:
        wait_for(lambda: log.exists() and "Base relation is now" in log.read_text())
        windows = screen("search", "--onlyvisible", "--name", ".", "getwindowname", "%@")
    finally:
        os.killpg(gui.pid, signal.SIGTERM)
        gui.wait()
    rows = json.loads((run / "result.json").read_text())["rows"]["train"]
    assert f"({rows} instances)" in log.read_text()
    assert [name for name in windows.splitlines() if name not in ("Content window", "FocusProxy")] == ["Weka Explorer"]
    assert not list(weka_home.glob("repCache/*"))


def test_a_files_target_goes_last_where_the_explorer_expects_the_class(cli, samples, monkeypatch):
    opened = []
    monkeypatch.setattr("wekabridge.bridge.plain.open_explorer", lambda file: opened.append(wb.read(file)))
    assert cli("gui", samples / "flows.arff", "--target", "flag").returncode == 0
    assert opened[0].frame.columns[-1] == "flag"
