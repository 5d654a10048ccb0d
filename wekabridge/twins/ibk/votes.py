"""From a query's neighbours to its distribution, added up in Weka's order."""

import math
from typing import NamedTuple

from wekabridge.data import Floats
from wekabridge.twins.compiling import inlined


class Ballot(NamedTuple):
    training_rows: int
    by_inverse: bool
    by_similarity: bool
    row_weight: float  # Of every row, where they all weigh the same.


@inlined
def open_votes(ballot: Ballot, votes: Floats) -> float:
    """Give every class the same small start, and return their total."""
    for label in range(len(votes)):
        votes[label] = 1.0 / ballot.training_rows
    return len(votes) / ballot.training_rows


@inlined
def say_of(ballot: Ballot, squared_distance: float, features: int) -> float:
    """What a neighbour's vote counts, before its row's weight."""
    if not (ballot.by_inverse or ballot.by_similarity):
        return 1.0
    distance = math.sqrt(squared_distance)
    mean = math.sqrt(distance * distance / features)
    return 1.0 / (mean + 0.001) if ballot.by_inverse else 1.0 - mean


@inlined
def close_votes(votes: Floats, total: float) -> None:
    if total > 0:
        for label in range(len(votes)):
            votes[label] /= total
