"""Three of Weka's learners, with scikit-learn's kind of names for their main properties. The defaults are Weka's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from wekabridge.bridge.beans import scheme_of
from wekabridge.bridge.options import CommandLine
from wekabridge.checks import require_choice, require_count, require_number, require_positive, require_switch
from wekabridge.errors import SettingError
from wekabridge.learners.classifier import Classifier, WekaClassifier, plain_scheme
from wekabridge.learners.parameters import JAVA_INT_MAX, require_java_int, scheme_with

_LAYER_LETTERS = ("a", "i", "o", "t")
_WEIGHTINGS = {None: "No distance weighting", "inverse": "Weight by 1/distance", "similarity": "Weight by 1-distance"}
_SEARCHES = {
    "linear": "LinearNNSearch",
    "kd-tree": "KDTree",
    "ball-tree": "BallTree",
    "cover-tree": "CoverTree",
}
_DISTANCES = {
    "euclidean": "EuclideanDistance",
    "manhattan": "ManhattanDistance",
    "chebyshev": "ChebyshevDistance",
}


class MultilayerPerceptron(Classifier):
    """Weka's network of sigmoid units, trained row by row with backpropagation and momentum.

    Parameters
    ----------
    hidden_layers : int, letter, or a sequence of them (-H)
        The size of each hidden layer; ``()`` for none. The letters stand for "i" inputs, "o" classes,
        "t" their sum and "a" half of that.
    epochs : int (-N)
    learning_rate : float, above 0 and at most 1 (-L)
    momentum : float, from 0 to 1 (-M)
    decay : bool (-D)
        Divide the learning rate by the number of the epoch.
    validation_percent : int, from 0 to 99 (-V)
        The share of rows held back to stop training early.
    patience : int (-E)
        How many epochs in a row the error on those rows may worsen.
    nominal_to_binary : bool (not -B)
        Give each category an input of its own.
    normalize : bool (not -I)
        Scale each input to [-1, 1].
    reset : bool (not -R)
        If training diverges, start again at half the learning rate.
    random_state : int (-S)

    Examples
    --------
    >>> MultilayerPerceptron(hidden_layers=(64, 32), epochs=50).to_scheme()
    'weka.classifiers.functions.MultilayerPerceptron -L 0.3 -M 0.2 -N 50 -V 0 -S 0 -E 20 -H "64, 32"'
    """

    def __init__(
        self,
        hidden_layers: int | str | Sequence[int | str] = "a",
        *,
        epochs: int = 500,
        learning_rate: float = 0.3,
        momentum: float = 0.2,
        decay: bool = False,
        validation_percent: int = 0,
        patience: int = 20,
        nominal_to_binary: bool = True,
        normalize: bool = True,
        reset: bool = True,
        random_state: int = 0,
    ) -> None:
        self.hidden_layers = hidden_layers
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.decay = decay
        self.validation_percent = validation_percent
        self.patience = patience
        self.nominal_to_binary = nominal_to_binary
        self.normalize = normalize
        self.reset = reset
        self.random_state = random_state

    def _scheme(self) -> str:
        sizes: Any = self.hidden_layers
        layers = sizes if isinstance(sizes, list | tuple | np.ndarray) else [sizes]
        return scheme_of(
            "weka.classifiers.functions.MultilayerPerceptron",
            hidden_layers=[_layer(size) for size in layers] or 0,
            training_time=require_java_int("epochs", self.epochs, 1),
            learning_rate=require_positive("learning_rate", self.learning_rate, 1),
            momentum=require_number("momentum", self.momentum, 0, 1),
            decay=require_switch("decay", self.decay),
            validation_set_size=require_count("validation_percent", self.validation_percent, 0, 99),
            validation_threshold=require_java_int("patience", self.patience, 1),
            nominal_to_binary_filter=require_switch("nominal_to_binary", self.nominal_to_binary),
            normalize_attributes=require_switch("normalize", self.normalize),
            reset=require_switch("reset", self.reset),
            seed=require_java_int("random_state", self.random_state, 0),
        )


class IBk(Classifier):
    """Weka's k nearest neighbours. Every row as near as the k-th votes too.

    Parameters
    ----------
    k : int (-K)
    weighting : None, "inverse" (-I) or "similarity" (-F)
        Weight each vote by 1 / distance, or by 1 - distance.
    distance : "euclidean", "manhattan" or "chebyshev"
    normalize : bool
        Scale each numeric column to [0, 1].
    search : "linear", "kd-tree", "ball-tree" or "cover-tree" (-A)
        The trees need the Euclidean distance and no missing values.
    select_k : bool (-X)
        Choose the best of 1 to k by leave-one-out.
    window : int (-W)
        Keep only this many of the latest rows; 0 keeps all.

    Examples
    --------
    >>> IBk(k=3).fit([[1], [2], [3], [8], [9]], ["low", "low", "low", "high", "high"]).predict([[7]]).tolist()
    ['high']
    """

    def __init__(
        self,
        k: int = 1,
        *,
        weighting: str | None = None,
        distance: str = "euclidean",
        normalize: bool = True,
        search: str = "linear",
        select_k: bool = False,
        window: int = 0,
    ) -> None:
        self.k = k
        self.weighting = weighting
        self.distance = distance
        self.normalize = normalize
        self.search = search
        self.select_k = select_k
        self.window = window

    def _scheme(self) -> str:
        weighting = _WEIGHTINGS[require_choice("weighting", self.weighting, _WEIGHTINGS)]
        distance = "weka.core." + _DISTANCES[require_choice("distance", self.distance, _DISTANCES)]
        search = "weka.core.neighboursearch." + _SEARCHES[require_choice("search", self.search, _SEARCHES)]
        if self.search != "linear" and self.distance != "euclidean":
            raise SettingError(f"search={self.search!r} needs distance='euclidean', not {self.distance!r}.")
        measure = scheme_of(distance, dont_normalize=not require_switch("normalize", self.normalize))
        return scheme_of(
            "weka.classifiers.lazy.IBk",
            knn=require_java_int("k", self.k, 1),
            distance_weighting=weighting,
            cross_validate=require_switch("select_k", self.select_k),
            window_size=require_java_int("window", self.window, 0),
            nearest_neighbour_search_algorithm=scheme_with(search, {"A": measure}),
        )


class Bagging(Classifier):
    """Weka's bagging: the mean of the probabilities of models trained on bootstrap samples.

    Parameters
    ----------
    estimator : one of our classifiers, or a scheme (-W)
        REPTree if not given.
    n_estimators : int (-I)
    bag_percent : int (-P)
        The size of each bag, as a percentage of the rows.
    out_of_bag : bool (-O)
        Add the out-of-bag estimates to `model_text()`.
    copies_as_weights : bool (-represent-copies-using-weights)
        Give a row that is drawn several times that much weight, in place of copies.
    n_jobs : int (-num-slots)
        Threads to train on; -1 is one for each core.
    random_state : int (-S)
        Bag i is drawn with seed ``random_state + i``, so seeds that are close share most of their bags.

    Examples
    --------
    >>> Bagging("J48 -C 0.1", n_estimators=3).to_scheme()
    'weka.classifiers.meta.Bagging -P 100 -S 1 -num-slots 1 -I 3 -W weka.classifiers.trees.J48 -- -C 0.1 -M 2'
    """

    def __init__(
        self,
        estimator: Classifier | str | None = None,
        n_estimators: int = 10,
        *,
        bag_percent: int = 100,
        out_of_bag: bool = False,
        copies_as_weights: bool = False,
        n_jobs: int | None = 1,
        random_state: int = 1,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.bag_percent = bag_percent
        self.out_of_bag = out_of_bag
        self.copies_as_weights = copies_as_weights
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _scheme(self) -> str:
        member = CommandLine.parse(member_scheme("estimator", "REPTree" if self.estimator is None else self.estimator))
        jobs = 1 if self.n_jobs is None else require_java_int("n_jobs", self.n_jobs, -JAVA_INT_MAX)
        if jobs == 0:
            raise SettingError("n_jobs must be a number of threads, or -1 for one on each core, not 0.")
        own = scheme_of(
            "weka.classifiers.meta.Bagging",
            num_iterations=require_java_int("n_estimators", self.n_estimators, 1),
            bag_size_percent=require_java_int("bag_percent", self.bag_percent, 1),
            calc_out_of_bag=require_switch("out_of_bag", self.out_of_bag),
            represent_copies_using_weights=require_switch("copies_as_weights", self.copies_as_weights),
            num_execution_slots=effective_n_jobs(jobs),
            seed=require_java_int("random_state", self.random_state, 0),
        )
        # Spliced in as text, which keeps even the options that Weka leaves out of its account of a member.
        return str(replace(CommandLine.parse(own).changed({"-W": member.name}), tail=tuple(member.words)))


def member_scheme(name: str, estimator: Any) -> str:
    """The scheme of a classifier that is to run inside another, in Java."""
    scheme = plain_scheme(WekaClassifier(estimator) if isinstance(estimator, str) else estimator)
    if scheme is None:
        raise SettingError(f"{name} must be a Weka classifier or scheme, which Weka can run, not {estimator!r}.")
    return scheme


def _layer(size: Any) -> str | int:
    if isinstance(size, str):
        return str(require_choice("A letter in hidden_layers", size, _LAYER_LETTERS))
    return require_java_int("Each size in hidden_layers", size, 1)
