"""Weka's support vector machine."""

import math

from wekabridge.bridge.beans import scheme_of
from wekabridge.checks import require_choice, require_number, require_positive, require_switch
from wekabridge.errors import SettingError
from wekabridge.learners.classifier import Classifier
from wekabridge.learners.named import member_scheme
from wekabridge.learners.parameters import require_java_int

_PACKAGE = "weka.classifiers.functions.supportVector"
_SCALINGS = ("normalize", "standardize", None)  # In the order of Weka's codes.


class SMO(Classifier):
    """Weka's support vector machine, with Weka's defaults: linear, on inputs scaled to [0, 1].

    The tanh kernel, ``balanced`` and ``multiclass="one-vs-rest"`` are wekabridge's own, so Weka needs
    wekabridge.jar on its class path to run such a scheme or model. MATLAB's `svmtrain` set-up is
    ``SMO(kernel="tanh", scaling="standardize", balanced=True, multiclass="one-vs-rest")``.

    Parameters
    ----------
    C : float (-C)
        The box constraint.
    kernel : "polynomial", "rbf", "puk" or "tanh" (-K)
    degree : float
        Polynomial: the exponent of x·y.
    lower_order : bool
        Polynomial: raise x·y + 1 instead.
    gamma : float, optional
        RBF: exp(-gamma |x - y|²), 0.01 if not given. Tanh: tanh(gamma x·y + coef0), 1 if not given.
    coef0 : float
        Tanh: the offset.
    omega, sigma : float
        PUK: the shape and width of Pearson's VII function.
    scaling : "normalize", "standardize" or None (-N)
    balanced : bool
        Multiply C by N / (2 N_side) for the rows on each side of each machine.
    multiclass : "pairwise" or "one-vs-rest"
        Pairs of classes vote, and the probabilities are vote shares. Against the rest, the highest
        decision value wins, and the probabilities are the softmax of those values.
    calibrator : one of our classifiers, or a scheme, optional (-M -calibrator)
        Turns decision values into calibrated probabilities; usually "Logistic".
    calibration_folds : int, optional (-V)
        Fit the calibrator on cross-validated values, not on the training rows' own.
    tol : float (-L)
    epsilon : float (-P)
        The allowance for round-off.
    cache_size : int
        Slots in the kernel's cache, best a prime; 0 keeps every value, and -1 none.
    random_state : int (-W)

    Examples
    --------
    >>> SMO(C=2.0, kernel="rbf", gamma=5).fit([[1], [2], [8], [9]], [0, 0, 1, 1]).predict([[0], [7]])
    array([0, 1])
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "polynomial",
        *,
        degree: float = 1.0,
        lower_order: bool = False,
        gamma: float | None = None,
        coef0: float = -1.0,
        omega: float = 1.0,
        sigma: float = 1.0,
        scaling: str | None = "normalize",
        balanced: bool = False,
        multiclass: str = "pairwise",
        calibrator: Classifier | str | None = None,
        calibration_folds: int | None = None,
        tol: float = 0.001,
        epsilon: float = 1e-12,
        cache_size: int = 250007,
        random_state: int = 1,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.lower_order = lower_order
        self.gamma = gamma
        self.coef0 = coef0
        self.omega = omega
        self.sigma = sigma
        self.scaling = scaling
        self.balanced = balanced
        self.multiclass = multiclass
        self.calibrator = calibrator
        self.calibration_folds = calibration_folds
        self.tol = tol
        self.epsilon = epsilon
        self.cache_size = cache_size
        self.random_state = random_state

    def _scheme(self) -> str:
        extensions = {
            "balance": require_switch("balanced", self.balanced),
            "one_vs_rest": require_choice("multiclass", self.multiclass, ("pairwise", "one-vs-rest")) != "pairwise",
        }
        extended, calibrated = any(extensions.values()), self.calibrator is not None
        if extended and calibrated:
            raise SettingError("A calibrator needs multiclass='pairwise' and balanced=False.")
        folds = self.calibration_folds
        return scheme_of(
            "wekabridge.ExtendedSMO" if extended else "weka.classifiers.functions.SMO",
            c=require_positive("C", self.C),
            kernel=self._kernel(),
            filter_type=_SCALINGS.index(require_choice("scaling", self.scaling, _SCALINGS)),
            build_calibration_models=calibrated,
            calibrator=member_scheme("calibrator", self.calibrator) if calibrated else None,
            num_folds=None if folds is None else require_java_int("calibration_folds", folds, 2),
            tolerance_parameter=require_positive("tol", self.tol),
            epsilon=require_positive("epsilon", self.epsilon),
            random_seed=require_java_int("random_state", self.random_state, 0),
            **extensions if extended else {},
        )

    def _kernel(self) -> str:
        gamma = None if self.gamma is None else require_positive("gamma", self.gamma)
        kernels: dict[str, tuple[str, dict[str, float | None]]] = {
            "polynomial": (
                f"{_PACKAGE}.PolyKernel",
                {
                    "exponent": require_positive("degree", self.degree),
                    "use_lower_order": require_switch("lower_order", self.lower_order),
                },
            ),
            "rbf": (f"{_PACKAGE}.RBFKernel", {"gamma": gamma}),
            "puk": (
                f"{_PACKAGE}.Puk",
                {"omega": require_positive("omega", self.omega), "sigma": require_positive("sigma", self.sigma)},
            ),
            "tanh": (
                "wekabridge.TanhKernel",
                {"gamma": gamma, "offset": require_number("coef0", self.coef0, -math.inf)},
            ),
        }
        name, values = kernels[require_choice("kernel", self.kernel, kernels)]
        return scheme_of(name, cache_size=require_java_int("cache_size", self.cache_size, -1), **values)
