"""The sample files in arff/. `python -m wekabridge.datasets.samples FOLDER` writes them again."""

import sys
import textwrap
from pathlib import Path

import pandas as pd

from wekabridge import io
from wekabridge.data import Dataset
from wekabridge.datasets.synthetic import NOISE, REDUNDANT, USEFUL, synthetic_flows
from wekabridge.io.atomic import replacing

COPIES = ", ".join(f"{copy} (of {original})" for copy, original in REDUNDANT.items())
FLOWS = (
    "SYNTHETIC network flows, made by wekabridge.datasets.synthetic_flows(1500, seed=0). No row is real traffic.",
    f"Useful columns, which depend on the class: {', '.join(USEFUL)}.",
    f"Redundant columns, each a noisy copy: {COPIES}.",
    f"Noise columns, which depend on nothing: {', '.join(NOISE)}.",
    "Class: label.",
)
BREAST_CANCER = (
    "Breast Cancer Wisconsin (Diagnostic): 569 samples, with 30 measurements of cell nuclei in each.",
    "Created by William H. Wolberg, W. Nick Street and Olvi L. Mangasarian, University of Wisconsin. "
    "UCI Machine Learning Repository, doi:10.24432/C5DW2B, CC BY 4.0.",
    "This is scikit-learn's copy (sklearn.datasets.load_breast_cancer), with underscores in the column "
    "names and the class spelled out.",
    "Class: diagnosis.",
)


def breast_cancer() -> Dataset:
    from sklearn.datasets import load_breast_cancer

    bunch = load_breast_cancer()
    frame = pd.DataFrame(bunch.data, columns=[name.replace(" ", "_") for name in bunch.feature_names])
    frame["diagnosis"] = pd.Categorical.from_codes(bunch.target, bunch.target_names.tolist())
    return Dataset(frame, relation="breast-cancer-wisconsin")


def write_samples(folder: Path) -> None:
    for name, data, paragraphs in (
        ("flows.arff", synthetic_flows(1500, seed=0), FLOWS),
        ("breast-cancer.arff", breast_cancer(), BREAST_CANCER),
    ):
        comments = "\n%\n".join(
            textwrap.fill(text, 100, initial_indent="% ", subsequent_indent="% ") for text in paragraphs
        )
        with replacing(folder / name) as path:
            io.write(data, path)
            path.write_bytes(f"{comments}\n\n".encode() + path.read_bytes())


if __name__ == "__main__":
    write_samples(Path(sys.argv[1]))
