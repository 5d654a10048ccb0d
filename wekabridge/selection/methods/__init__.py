"""Feature-selection methods: scikit-learn selectors composed of rankers, a search and a learner."""

from wekabridge.selection.methods.base import Method
from wekabridge.selection.methods.chi2_corr import Chi2Corr
from wekabridge.selection.methods.ga_mi import GAMI
from wekabridge.selection.methods.goa_knn import GOAKNN
from wekabridge.selection.methods.hybfs import HybFS
from wekabridge.selection.methods.wrapper import WrapperSelector

METHODS: dict[str, type[Method]] = {
    "hybfs": HybFS,
    "chi2-corr": Chi2Corr,
    "ga-mi": GAMI,
    "goa-knn": GOAKNN,
    "wrapper": WrapperSelector,
}

__all__ = ["GAMI", "GOAKNN", "METHODS", "Chi2Corr", "HybFS", "Method", "WrapperSelector"]
