"""python -m benchmarks.commands [--full-size]: whole commands, each in a new process, with their peak memory.

With --full-size, the input is a synthetic table shaped like all of CIC-IDS2017, and one a tenth as long:
the real sample's rows, drawn again and again with jitter. It needs about 8 GB of disk.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import wekabridge as wb
from benchmarks.measure import data_folder

FULL_ROWS = 2_830_000
SAMPLES = Path(__file__).parents[1] / "arff"


def measured(command, **environment):
    """A process's seconds, its peak memory in GiB, and its output."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, env=os.environ | environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        text = output.read().decode()
    return sys.exit(text) if status else (seconds, usage.ru_maxrss / 2**20, text)


def report(title, *arguments, **environment):
    seconds, memory, _ = measured([sys.executable, "-m", "wekabridge", *arguments], **environment)
    print(f"| {title} | {seconds:.1f} | {memory:.2f} |", flush=True)


def everyday():
    nsl = data_folder() / "nsl-kdd"
    pair = nsl / "KDDTrain+_20Percent.arff", "--test", nsl / "KDDTest+.arff"
    flows, large = SAMPLES / "flows.arff", nsl / "KDDTrain+.txt.gz"
    report("`--help`", "--help")
    report("`select` on flows.arff", "select", flows, "--out", "second")
    report("`verify` of that", "verify", "second")
    report("`predict` with that", "predict", "second", flows)
    for title, file in (("flows.arff", flows), ("KDDTrain+ (125,973 rows)", large)):
        report(f"`info` on {title}", "info", file)
        report(f"`convert` on {title}", "convert", file, "--out", "converted.arff", "--force")
        report(f"`rank` on {title}", "rank", file)
        report(f"`evaluate` NaiveBayes on {title}", "evaluate", file, "--scheme", "NaiveBayes")
    report("`select` on NSL-KDD (25,192 and 22,544 rows)", "select", *pair, "--out", "compact")
    search = "--method", "goa-knn", "--search-rows", 5000
    report("The same with `--method goa-knn --search-rows 5000`", "select", *pair, *search, "--out", "nsl")
    report("`verify` of that", "verify", "nsl")
    for paper in ("chi2-corr", "ga-mi"):
        report(f"`reproduce {paper}`", "reproduce", paper, "--data-dir", data_folder(), "--out", paper)


def write_jittered(rows, path):
    real = wb.datasets.load("cic-ids2017", "all", labels="fine", data_dir=data_folder()).frame
    rng = np.random.default_rng(0)
    frame = real.iloc[rng.integers(len(real), size=rows)].reset_index(drop=True)
    for name, column in real.select_dtypes("number").items():
        if column.nunique() > 20:  # Flags and small counts stay as they are.
            frame[name] = (frame[name] * rng.normal(1, 0.02, rows)).round(0 if (column.dropna() % 1 == 0).all() else 6)
    wb.write(frame, path)


def full_size():
    for rows in (FULL_ROWS // 10, FULL_ROWS):
        # A child's peak memory starts from its parent's, so the table is made elsewhere.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(write_jittered, rows, Path("flows.csv").resolve()).result()
        size = f"{rows:,} by 79 ({rows * 79 * 8 / 2**30:.2f} GiB as doubles)"
        report(f"`convert` CSV to ARFF, {size}", "convert", "flows.csv", "--out", "flows.arff", "--force")
        report(
            f"`select --method hybfs` on that ARFF, {rows:,} rows",
            "select",
            "flows.arff",
            "--method",
            "hybfs",
            "--out",
            f"run{rows}",
        )


if __name__ == "__main__":
    os.environ["WEKABRIDGE_DATA"] = str(data_folder().resolve())
    print("| Command | Seconds | Peak memory, GiB |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        full_size() if "--full-size" in sys.argv else everyday()
