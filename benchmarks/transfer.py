"""Tables to and from Weka beside python-weka-wrapper3, and ARFF files beside liac-arff, on NSL-KDD rows."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import arff
import wekabridge as wb
from benchmarks.measure import Comparison, data_folder, timed
from wekabridge.bridge.instances import wrapper_module


def run(small: bool = False):
    source = wb.read(data_folder() / "nsl-kdd" / "KDDTrain+_20Percent.arff")
    for n_rows in (1000,) if small else (25_000, 500_000):
        frame = source.take(np.arange(n_rows) % len(source.frame)).frame
        peer_repeats = 1 if n_rows > 100_000 else 3
        yield from instances(frame, peer_repeats)
        yield from files(frame, peer_repeats)


def instances(frame, peer_repeats):
    size = f"{len(frame):,} by {frame.shape[1]}"
    # The peer's best case: it gets an array of numbers ready made, while ours includes encoding the labels.
    numbers = wb.Dataset(frame).to_table().values
    create = wrapper_module("weka.core.dataset").create_instances_from_matrices

    ours, made = timed(lambda: wb.to_instances(frame), repeats=5)
    theirs, peer_made = timed(lambda: create(numbers), peer_repeats)
    same = np.array_equal(cells(wb.from_instances(made)), cells(wb.from_instances(peer_made)))
    yield Comparison(f"Frame to Instances, {size}", "create_instances_from_matrices", ours, theirs, 50, same)

    ours, back = timed(lambda: wb.from_instances(made), repeats=5)
    theirs, array = timed(lambda: made.to_numpy(internal=True), peer_repeats)
    same = np.array_equal(cells(back), array)
    yield Comparison(f"Instances to frame, {size}", "Instances.to_numpy", ours, theirs, 30, same)


def files(frame, peer_repeats):
    size = f"{len(frame):,} by {frame.shape[1]}"
    with tempfile.TemporaryDirectory() as folder:
        path, peer_path = Path(folder, "ours.arff"), Path(folder, "peer.arff")
        our_write, _ = timed(lambda: wb.write(frame, path))
        our_read, data = timed(lambda: wb.read(path))
        peer_read, content = timed(lambda: liac_read(path), peer_repeats)
        peer_write, _ = timed(lambda: liac_write(content, peer_path), peer_repeats)
        same = np.array_equal(
            data.schema.encode(pd.DataFrame(content["data"], columns=frame.columns)).values, cells(data.frame)
        )
        yield Comparison(f"Read ARFF, {size}", "liac-arff", our_read, peer_read, 2, same)
        same = wb.read(peer_path).frame.equals(frame)
        yield Comparison(f"Write ARFF, {size}", "liac-arff", our_write, peer_write, 2, same)


def cells(frame):
    return wb.Dataset(frame).to_table().values


def liac_read(path):
    with path.open(encoding="utf-8") as file:
        return arff.load(file)


def liac_write(content, path):
    with path.open("w", encoding="utf-8") as file:
        arff.dump(content, file)
