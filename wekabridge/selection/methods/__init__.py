"""Feature-selection methods: scikit-learn selectors composed of rankers, a search and a learner."""

from wekabridge.selection.components import METHODS as METHODS
from wekabridge.selection.methods.base import Method as Method
from wekabridge.selection.methods.chi2_corr import Chi2Corr as Chi2Corr
from wekabridge.selection.methods.compact import CompactSelector as CompactSelector
from wekabridge.selection.methods.ga_mi import GAMI as GAMI
from wekabridge.selection.methods.goa_knn import GOAKNN as GOAKNN
from wekabridge.selection.methods.hybfs import HybFS as HybFS
from wekabridge.selection.methods.searching import SearchingMethod as SearchingMethod
from wekabridge.selection.methods.task import SelectionTask as SelectionTask
from wekabridge.selection.methods.top_k import BordaTopK as BordaTopK
from wekabridge.selection.methods.top_k import TopK as TopK
from wekabridge.selection.methods.wrapper import WrapperSelector as WrapperSelector
