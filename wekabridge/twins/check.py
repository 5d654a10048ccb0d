"""A twin against the loaded Weka, on a few of the user's rows: what keeps it right on another Weka or processor."""

from dataclasses import replace

import numpy as np

from wekabridge.bridge import models
from wekabridge.bridge.experiment import measures
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.options import CommandLine
from wekabridge.bridge.transfer import to_java
from wekabridge.data import Bools, Floats, Ints, Schema, Table
from wekabridge.errors import WekaBridgeError
from wekabridge.twins import twin_of
from wekabridge.twins.base import Declined, Twin, TwinSplit, Workload

MOST_ROWS, FEWEST_ROWS = 100, 25
MOST_FEATURES = 100
# The check takes fewer rows until Weka needs no longer than this, or than this share of the twin's whole job.
CHEAP_SECONDS, CHEAP_SHARE = 0.002, 0.03


def sample_of(split: TwinSplit, twin: Twin, job_seconds: float) -> TwinSplit:
    """A small split of its own, with rows from all over the large one and from each class, even a rare one."""
    table, rng = split.table, np.random.default_rng(0)
    columns = np.sort(rng.permutation(len(table.features))[:MOST_FEATURES])
    features = Schema(tuple(table.features.attributes[column] for column in columns))
    size, allowed = MOST_ROWS, max(CHEAP_SECONDS, CHEAP_SHARE * job_seconds)
    while size > FEWEST_ROWS and twin.seconds(Workload.of(features, table.n_classes, size, size // 2)).weka > allowed:
        size //= 2
    firsts = np.unique(table.classes[split.train], return_index=True)[1]
    picks = np.union1d(firsts[-FEWEST_ROWS:], _spread(len(split.train), size))
    rows = split.train[picks]
    small = replace(
        table, features=features, class_position=int((columns < table.class_position).sum()),
        values=table.values[rows].take(columns, axis=1), classes=table.classes[rows], _derived={},
    )  # fmt: skip
    test = split.test[_spread(len(split.test), size // 2)].take(columns, axis=1)
    return TwinSplit(small, np.arange(len(rows)), split.weights[picks], test)


def in_twin(twin: Twin, split: TwinSplit) -> tuple[Floats, dict[str, float]]:
    """The distributions and measures of a twin's model on all the features."""
    trained = twin.prepare(split).train(np.ones((1, len(split.table.features)), dtype=bool))
    return trained.distributions(slice(None))[0], dict(trained.measures()[0])


@java_call
def in_weka(scheme: str, split: TwinSplit, mask: Bools) -> tuple[Floats, dict[str, float]]:
    """The distributions and measures of Weka's own model on the masked features."""
    table = split.table
    position = int(mask[: table.class_position].sum())
    attributes = [attribute for attribute, kept in zip(table.features, mask, strict=True) if kept]
    attributes.insert(position, table.target)

    def instances(values: Floats, classes: Floats | float, weights: Floats | None) -> object:
        cells = np.insert(values[:, mask], position, classes, axis=1)
        return to_java(Table(Schema(tuple(attributes)), cells, weights=weights), class_index=position)

    classes = np.where(table.classes < 0, np.nan, table.classes)[split.train]
    model = models.train(scheme, instances(table.values[split.train], classes, split.weights))
    return models.distributions(model, instances(split.test, np.nan, None)), measures(model)


def agrees(twin: Twin, scheme: str, split: TwinSplit) -> bool | None:
    """Whether both give the same bits; None if either gives no answer, so that nothing was shown."""
    witness = twin.witness(CommandLine.parse(scheme))
    if witness and (relative := twin_of(witness)) and agrees(relative, str(witness), split) is False:
        return False
    try:
        ours, our_measures = in_twin(twin, split)
        theirs, their_measures = in_weka(scheme, split, np.ones(len(split.table.features), dtype=bool))
    except (Declined, WekaBridgeError):
        return None
    return (
        np.array_equal(ours, theirs, equal_nan=True)
        and our_measures.keys() == their_measures.keys()
        and np.array_equal([our_measures[name] for name in their_measures], [*their_measures.values()], equal_nan=True)
    )


def _spread(count: int, size: int) -> Ints:
    return np.arange(min(size, count), dtype=np.int64) * count // min(size, count)
