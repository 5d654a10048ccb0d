"""scikit-learn estimators over Weka's schemes."""

from wekabridge.learners.associations import WekaAssociator, association_rules
from wekabridge.learners.classifier import Classifier, WekaClassifier, plain_scheme
from wekabridge.learners.clusterer import WekaClusterer
from wekabridge.learners.filter import WekaFilter
from wekabridge.learners.inputs import UnseenCategoryWarning
from wekabridge.learners.loading import load_model
from wekabridge.learners.named import Bagging, IBk, MultilayerPerceptron
from wekabridge.learners.regressor import WekaRegressor
from wekabridge.learners.selector import Selector, WekaSelector
from wekabridge.learners.smo import SMO

__all__ = [
    "SMO", "Bagging", "Classifier", "IBk", "MultilayerPerceptron", "Selector", "UnseenCategoryWarning",
    "WekaAssociator", "WekaClassifier", "WekaClusterer", "WekaFilter", "WekaRegressor", "WekaSelector",
    "association_rules", "load_model", "plain_scheme",
]  # fmt: skip
