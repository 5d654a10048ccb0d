"""python -m benchmarks.against_java: `wekabridge evaluate` beside plain `java -cp weka.jar`, each in a new process.

Both cross-validate one ARFF file on five folds and one thread, and print no model. The twins must have been compiled.
"""

import contextlib
import os
import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.commands import measured
from benchmarks.measure import data_folder


def prepared():
    """The files, and for each job its title, file, scheme and plain command. A child would inherit our memory."""
    import wekabridge as wb
    from benchmarks.cross_validation import CASES, chosen
    from benchmarks.tables import sample
    from wekabridge.bridge import jvm
    from wekabridge.bridge.options import CommandLine
    from wekabridge.evaluation.learner import scheme_of

    def job(title, file, learner):
        line = CommandLine.parse(scheme_of(learner))
        java = [jvm.java_executable(), "-cp", os.pathsep.join(map(str, jvm.class_path())), line.name]
        return title, file, str(line), [*java, "-t", file, "-x", 5, "-o", "-v", *line.words]

    jobs = [job("J48, iris", data_folder() / "arff" / "iris.arff", "J48")]
    for title in chosen("LEARNERS", CASES):
        rows = CASES[title].rows[0]
        X, y = sample("unsw-nb15", rows)
        wb.write(X.assign(label=y), f"{rows}.arff")
        jobs.append(job(f"{title}, {rows:,} rows of UNSW-NB15", f"{rows}.arff", CASES[title].learner))
    wb.convert(data_folder() / "nsl-kdd" / "KDDTrain+.txt.gz", "kdd.arff")
    return jobs + [job(f"{name}, KDDTrain+ (125,973 rows)", "kdd.arff", name) for name in ("NaiveBayes", "J48")]


def main():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        jobs = pool.submit(prepared).result()
    print("| Work | Ours, s | Weka, s | Times faster | Ours, GiB | Weka, GiB | Same matrix |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for title, file, scheme, java in jobs:
        options = "--scheme", scheme, "--folds", 5, "--jobs", 1, "--no-model"
        ours, weka = measured([sys.executable, "-m", "wekabridge", "evaluate", file, *options]), measured(java)
        same = len({tuple(re.findall(r"^[\d ]+\|", text, re.MULTILINE)) for *_, text in (ours, weka)}) == 1
        figures = f"{ours[0]:.1f} | {weka[0]:.1f} | **{weka[0] / ours[0]:.1f}** | {ours[1]:.2f} | {weka[1]:.2f}"
        print(f"| {title} | {figures} | {'yes' if same else 'NO'} |", flush=True)


if __name__ == "__main__":
    os.environ["WEKABRIDGE_DATA"] = str(data_folder().resolve())
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main()
