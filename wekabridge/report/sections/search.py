"""How the search went."""

from collections.abc import Iterator
from functools import partial

from wekabridge.report import plots
from wekabridge.report.blocks import HALF, Block, Plot, Row
from wekabridge.report.table import ReportTable
from wekabridge.runs import Record

TITLE = "Search"
ENDS = {
    "finished": "ran to its end",
    "evaluations": "stopped at its limit on evaluations",
    "seconds": "stopped at its time limit",
    "patience": "stopped for lack of gains",
}


def blocks(record: Record) -> Iterator[Block]:
    if not (search := record.search):
        return
    ending = f"Fitness is the score less any size penalty. The search {ENDS[search.stopped_by]}."
    caveat = "The search chose by this score, so it is optimistic; and it tried some sizes more often than others."
    convergence = Plot("Convergence", partial(plots.plot_convergence, record), (HALF, 3.2), ending)
    yield Row([convergence, Plot("Score by subset size", partial(plots.plot_sizes, record), (HALF, 3.2), caveat)])
    subsets = [subset.to_dict() for subset in search.best_by_size]
    are_short = search.best_by_size[:15][-1].size < 40
    yield ReportTable.of(
        "sizes", "The best subset at each size", subsets, unfolded=15 if are_short and not record.front else 3
    )
