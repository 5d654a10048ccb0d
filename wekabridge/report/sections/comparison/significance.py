"""Which differences between the selectors are more than chance: on each data set, and over all of them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from wekabridge.report import plots, study_plots
from wekabridge.report.blocks import FULL, Block, Plot, Text
from wekabridge.report.table import ReportTable
from wekabridge.report.text import MISSING, counted, form_of, heading, points
from wekabridge.runs.statistics import ALPHA, FEWEST_FOR_FRIEDMAN, FEWEST_FOR_WILCOXON
from wekabridge.runs.study import Study

TITLE = "Significance"
P_VALUES: dict[str, Any] = dict.fromkeys(("p", "p_holm"), lambda p: MISSING if p != p else f"{p:.3g}")


def blocks(study: Study) -> Iterator[Block]:
    if study.t_tests.empty:
        return
    yield wins(study)
    is_rate = form_of(study.record.metric) == "rate"
    gaps: dict[str, Any] = dict.fromkeys(("difference", "low", "high"), points if is_rate else "decimal")
    unit = " in percentage points" if is_rate else ""
    note = f"The mean difference{unit} with its 95% interval; p_holm allows for the number of selectors."
    yield ReportTable.of("t-tests", "The corrected t-tests", study.t_tests, P_VALUES | gaps, note=note, unfolded=10)
    yield Text(over_data_sets(study))
    if (ranked := study.friedman) is None:
        return
    yield Plot(
        "Critical difference",
        partial(study_plots.plot_critical_difference, study),
        (FULL, plots.rows_height(len(ranked.ranks)) + 0.6),
        "A bar joins those that Nemenyi's test can't tell apart at 5%. Trust a gap only if Friedman's test finds one.",
        ReportTable.of("ranks", "Mean ranks", ranked.ranks.rename_axis("selector").reset_index(name="mean rank")),
        name="critical-difference",
    )
    too_few = f"The test needs {FEWEST_FOR_WILCOXON} data sets or more." * (
        len(study.by_data_set) < FEWEST_FOR_WILCOXON
    )
    yield ReportTable.of(
        "wilcoxon", "Wilcoxon's test over the data sets", study.wilcoxon, P_VALUES, note=too_few, unfolded=10
    )


def wins(study: Study) -> ReportTable:
    title = f"Wins, ties and losses in {heading(study.record.metric)} against {study.scores['selector'].iloc[0]}"
    note = (
        "One corrected t-test at 5% for each data set and learner. "
        "Untested means fewer than two splits, or that all share their test rows."
    )
    return ReportTable.of("wins", title, study.wins, note=note)


def over_data_sets(study: Study) -> str:
    found, sets = study.friedman, counted(len(study.by_data_set), "data set")
    if found is None or found.p_value != found.p_value:
        return (
            f"With {sets}, there are too few for a test across data sets: Friedman's needs {FEWEST_FOR_FRIEDMAN}, "
            "and two selectors. Seeds and learners are averaged, since they are no independent evidence."
        )
    verdict = "finds a difference" if found.p_value < ALPHA else "finds no difference"
    return (
        f"Over {sets}, each with its seeds and learners averaged, Friedman's test {verdict} between the selectors "
        f"(chi-square {found.statistic:.2f}, p = {found.p_value:.3g})."
    )
