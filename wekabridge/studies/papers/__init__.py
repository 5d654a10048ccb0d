"""One file for each paper: its published figures and its recipe, as `PAPER`. The file's name is the paper's."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

from wekabridge.checks import require_choice

if TYPE_CHECKING:
    from wekabridge.studies.paper import Paper

PAPERS = {module.name.replace("_", "-"): module.name for module in pkgutil.iter_modules(__path__)}


def paper_named(name: str) -> "Paper":
    paper: Paper = importlib.import_module(f"{__name__}.{PAPERS[require_choice('The paper', name, PAPERS)]}").PAPER
    return paper
