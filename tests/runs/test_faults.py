import signal
import subprocess
import sys
import time

import filelock
import pytest

from tests.runs.results import numbers, result_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")


@pytest.fixture(scope="module")
def command(samples):
    options = [
        "--search",
        "ga",
        "--learner",
        "MultilayerPerceptron -N 20",
        "--max-evaluations",
        "400",
        "--repeats",
        "2",
    ]
    return ["select", str(samples / "breast-cancer.arff"), *options, "--folds", "3"]


@pytest.fixture(scope="module")
def unbroken(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("unbroken")
    assert start(command, out).wait() == 0
    return numbers(result_of(out))


def start(command, out, prelude="pass"):
    program = f"{prelude}; from wekabridge.cli.app import main; main()"
    arguments = [sys.executable, "-c", program, *command, "--out", out]
    return subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def wait_for(path, size, process):
    while not (path.exists() and path.stat().st_size >= size):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stop", "file", "size"),
    [
        ("SIGKILL", "request.json", 0),
        ("SIGKILL", "archives/search.txt", 4000),
        ("SIGINT", "archives/search.txt", 8000),
        ("SIGKILL", "train.arff", 0),
        ("SIGKILL", "archives/repeat-2.txt", 4000),
    ],
)
def test_a_killed_run_resumes_to_the_same_result(cli, command, unbroken, tmp_path, stop, file, size):
    # Test runners in the background ignore SIGINT, and a child would inherit that.
    process = start(command, tmp_path, "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)")
    wait_for(tmp_path / file, size, process)
    process.send_signal(getattr(signal, stop))
    _, errors = process.communicate(timeout=10)
    assert not (tmp_path / "result.json").exists()
    assert "Traceback" not in errors
    assert "--resume" in cli("verify", tmp_path).stderr
    assert cli(*command, "--out", tmp_path, "--resume", "--jobs", 1).returncode == 0
    assert numbers(result_of(tmp_path)) == unbroken


@pytest.mark.slow
@pytest.mark.parametrize("room", [5_000, 40_000])
def test_a_full_disk(cli, command, unbroken, tmp_path, room):
    process = start(command, tmp_path, f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))")
    _, errors = process.communicate()
    assert (process.returncode, "Traceback" in errors) == (2, False), errors
    assert cli(*command, "--out", tmp_path, "--resume").returncode == 0
    assert numbers(result_of(tmp_path)) == unbroken


@pytest.fixture
def again(run_copy):
    """The command that made the run, aimed at its copy."""
    words = result_of(run_copy)["command"][1:]
    words[words.index("--out") + 1] = run_copy
    return words


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def test_other_settings_or_data_are_refused(cli, again, run_copy, samples):
    before = contents(run_copy)
    assert "already holds a run" in cli(*again).stderr
    assert "seed 0, not 1" in cli(*again, "--resume", "--seed", 1).stderr
    assert "other data" in cli(*again, "--resume", "--test", samples / "flows.arff").stderr
    assert contents(run_copy) == before


def test_two_runs_cannot_write_one_folder(cli, again, run_copy):
    with filelock.FileLock(run_copy / ".lock"):
        done = cli(*again, "--resume")
    assert (done.returncode, "Another run" in done.stderr) == (2, True)


@pytest.mark.parametrize("options", [(), ("--resume",)])
def test_a_folder_that_holds_something_else_is_left_alone(cli, samples, tmp_path, options):
    (tmp_path / "train.arff").write_text("mine")
    done = cli("select", samples / "flows.arff", "--out", tmp_path, *options)
    assert (done.returncode, "train.arff" in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
