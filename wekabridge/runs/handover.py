"""The files that hand a run's model over to Weka and MATLAB."""

import shlex

import pandas as pd

from wekabridge.bridge.plain import portable_command
from wekabridge.data import Bools, Dataset, Ints
from wekabridge.errors import SettingError
from wekabridge.evaluation import Result
from wekabridge.io import write
from wekabridge.preprocessing import to_json
from wekabridge.runs import layout
from wekabridge.runs.approach import Selection
from wekabridge.runs.folder import Folder
from wekabridge.runs.trial import Trial

MATLAB_CELLS = 100_000_000  # A .mat variable holds 2 GiB at most, and larger tables are slow to pack.


def write_test_rows(folder: Folder, groups: Ints, repeats: Bools) -> None:
    """What the intervals and the overlap need to know of each row of test.arff."""
    table = pd.DataFrame({"group": groups, "repeats_training_row": repeats.astype(int)})
    folder.write_text(layout.TEST_ROWS, table.to_csv(index=False, lineterminator="\n"))
    folder.seal(layout.TEST_ROWS)


def write_model(folder: Folder, selection: Selection, trial: Trial, result: Result) -> list[str]:
    """Write whatever can be stored without a pickle. Returns notes on the rest."""
    assert trial.test is not None
    notes = []
    if trial.is_in_weka:
        result.model.save(folder.place(layout.MODEL))
        folder.seal(layout.MODEL)
        folder.write_text("weka.txt", _instructions(result.scheme, trial.train, bool(selection.steps or trial.ranges)))
    else:
        notes.append("The learner isn't a Weka scheme, so the folder has no model, and plain Weka can't repeat it.")
    try:
        folder.write_text(layout.PREPROCESSING, to_json(selection.steps))
        folder.seal(layout.PREPROCESSING)
    except SettingError:
        notes.append("The method has a step that can't be stored as JSON, so the folder can't predict raw rows.")
    if max(trial.train.frame.size, trial.test.frame.size) > MATLAB_CELLS:
        return [*notes, f"There are no .mat files, since a table has more than {MATLAB_CELLS:,} cells."]
    write(trial.train, folder.place("matlab/train.mat"))
    write(trial.test, folder.place("matlab/test.mat"))
    for name, text in getattr(selection.selector, "matlab_scripts", dict)().items():
        folder.write_text(f"matlab/{name}", text)
    return notes


def class_options(data: Dataset) -> list[str]:
    """What tells plain Weka where the class is."""
    columns = list(data.frame.columns)
    return [] if columns[-1] == data.target else ["-c", str(columns.index(data.target) + 1)]


def _instructions(scheme: str, train: Dataset, is_prepared: bool) -> str:
    place = class_options(train)
    rows = (
        "prepared rows, like those of train.arff and test.arff. Its answers for raw rows are wrong:\n"
        "give those to `wekabridge predict` on this folder, which prepares them first."
        if is_prepared
        else "raw rows with the columns of train.arff."
    )
    return (
        "In the Explorer (`wekabridge gui` on this folder), give test.arff as the supplied test set, "
        f"{f'choose column {place[1]} as the class, ' if place else ''}right-click\n"
        f"the classifier, choose 'Enter configuration', and paste:\n\n{scheme}\n\n"
        "Or, in a POSIX shell in this folder, with the jars' paths as `wekabridge doctor` shows them:\n\n"
        f"{shlex.join(portable_command(scheme, ['-t', 'train.arff', '-T', 'test.arff', *place]))}\n\n"
        f"{layout.MODEL} takes {rows}\n"
    )
