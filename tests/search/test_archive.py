"""Resuming after every kind of interruption reaches the result of an unbroken run."""

import functools
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.search.objectives import N_FEATURES, Recorder, assert_same_result, failing
from wekabridge import RunError
from wekabridge.selection.search import GA, SEARCHES, Limits, run_search

SEARCH = GA(population=8, generations=6)


def run(path, score=failing, search=SEARCH, seed=1, **settings):
    named = functools.partial(score or pytest.fail)
    named.fingerprint = "failing"  # Each score here is `failing`, however it is wrapped.
    return run_search(search, named, N_FEATURES, seed=seed, checkpoint=path, **settings)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "archive.txt"


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("batches", [0, 1, 3])
def test_ctrl_c_keeps_the_search_so_far(path, name, batches):
    settings = {"search": SEARCHES[name]().with_budget(300), "limits": Limits(max_features=9, keep=[2])}

    def interrupted(masks):
        if len(before.batches) == batches:
            raise KeyboardInterrupt
        return before(masks)

    before, after = Recorder(failing), Recorder(failing)
    with pytest.raises(KeyboardInterrupt):
        run(path, interrupted, **settings)
    resumed = run(path, after, **settings)
    assert_same_result(resumed, run(None, **settings))
    assert len(before.masks) + len(after.masks) == resumed.distinct


def test_a_file_cut_at_any_byte_resumes_to_the_same_result_and_file(path):
    unbroken = run(path)
    whole = path.read_bytes()
    for length in [*range(0, len(whole), 23), len(whole) - 1, len(whole)]:
        path.write_bytes(whole[:length])
        assert_same_result(run(path), unbroken)
        assert path.read_bytes() == whole


def in_another_process(path, preparation):
    script = f"from tests.search.test_archive import *\nimport os\n{preparation}\nrun(sys.argv[1], score)"
    command = [sys.executable, "-B", "-c", script, path]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_kill_9_loses_only_the_batch_in_hand(path):
    killed = in_another_process(
        path,
        "score = Recorder(lambda m: os.kill(os.getpid(), 9) if len(score.batches) > 2 else failing(m))",
    )
    assert killed.returncode == -signal.SIGKILL
    unbroken, after = Recorder(failing), Recorder(failing)
    assert_same_result(run(path, after), run(None, unbroken))
    assert len(after.batches) == len(unbroken.batches) - 2


def test_a_write_that_runs_out_of_room_is_reported_and_can_be_resumed(path):
    full = in_another_process(path, f"score = failing; resource.setrlimit({resource.RLIMIT_FSIZE}, (700, 700))")
    assert "RunError: The search can't be saved" in full.stderr
    assert not path.read_bytes().endswith(b"\n")
    assert_same_result(run(path), run(None))


def test_a_search_can_be_resumed_with_a_larger_limit(path):
    run(path, limits=Limits(evaluations=20))
    assert_same_result(run(path), run(None))


def test_windows_line_ends_do_no_harm(path):
    unbroken = run(path)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert_same_result(run(path, score=None), unbroken)


@pytest.mark.parametrize(
    "damage", [lambda line: line[1:], lambda line: line.replace(b"1", b"0", 1), lambda line: b"\0\xff\n"]
)
def test_damage_is_refused_and_the_remedy_works(path, damage):
    unbroken = run(path)
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[:4], damage(lines[4]), *lines[5:]]))
    with pytest.raises(RunError, match=r"Line 5 of .* is damaged"):
        run(path)
    path.write_bytes(b"".join(lines[:4] + lines[5:]))
    assert_same_result(run(path), unbroken)


@pytest.mark.parametrize("other", [{"seed": 2}, {"search": GA()}, {"size_penalty": 0.1}, {"limits": Limits(keep=[0])}])
def test_other_settings_are_refused(path, other):
    run(path)
    before = path.read_bytes()
    with pytest.raises(RunError, match="another search"):
        run(path, **other)
    assert path.read_bytes() == before


@pytest.mark.parametrize("text", ["my notes", "a,b\n1,2\n"])
def test_another_file_is_left_alone(path, text):
    path.write_text(text)
    with pytest.raises(RunError, match="not a search archive"):
        run(path)
    assert path.read_text() == text
