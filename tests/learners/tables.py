"""Small synthetic tables, and plain Weka in a process of its own."""

import os
import subprocess

import numpy as np
import pandas as pd

from wekabridge.bridge.jvm import HELPER_JAR, java_executable, java_options, weka_jar


def mixed(n_rows=60, seed=0):
    """Two numbers and a category, which together suggest one of three labels."""
    random = np.random.default_rng(seed)
    kind = np.arange(n_rows) % 3
    X = pd.DataFrame(
        {
            "size": kind + 3 + random.normal(0, 0.5, n_rows),
            "rate": random.uniform(1, 9, n_rows) + (kind == 1) * 4,
            "port": pd.Categorical(np.where(random.random(n_rows) < 0.2 + 0.3 * kind, "web", "mail")),
        }
    )
    labels = ["probe", "dos", "normal"]
    return X, pd.Series(pd.Categorical.from_codes(kind, labels), name="label")


def plain_weka(*arguments):
    class_path = os.pathsep.join(map(str, [weka_jar(), HELPER_JAR]))
    command = [java_executable(), *java_options(), "-XX:TieredStopAtLevel=1", "-cp", class_path, *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout


def printed_predictions(output):
    """The labels in the output of Weka's -p 0."""
    rows = (line.split() for line in output.splitlines())
    return [row[2].partition(":")[2] for row in rows if row and row[0].isdigit()]
