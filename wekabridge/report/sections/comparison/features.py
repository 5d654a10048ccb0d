"""Which features each selector chose."""

from collections.abc import Iterator

from wekabridge.report.blocks import Block
from wekabridge.report.table import ReportTable
from wekabridge.runs.study import Study

TITLE = "Features"


def blocks(study: Study) -> Iterator[Block]:
    for number, (data, chosen) in enumerate(study.chosen.groupby("data", sort=False), start=1):
        shares = chosen.set_index(["feature", "selector"])["share"].unstack(sort=False).fillna(0).add_prefix("by ")
        shares = shares.loc[shares.sum(axis="columns").sort_values(ascending=False, kind="stable").index]
        title, forms = f"How often each feature of {data} was chosen", dict.fromkeys(shares.columns, "{:.0%}".format)
        yield ReportTable.of(f"features-{number}", title, shares.reset_index(), forms, unfolded=12)
