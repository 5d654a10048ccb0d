"""The normal distribution function as Weka has it: the ratios of polynomials of Stephen Moshier's Cephes library."""

from typing import Any

from wekabridge.twins.compiling import inlined
from wekabridge.twins.exponential import exp
from wekabridge.twins.lanes import if_less

ROOT_HALF = 0.7071067811865476
FARTHEST = 26.0  # The tail beyond this holds under 1e-295, which no likelihood can show.

# fmt: off
ERF_ABOVE = (9.604973739870516, 90.02601972038427, 2232.005345946843, 7003.325141128051, 55592.30130103949)
ERF_BELOW = (1.0, 33.56171416475031, 521.3579497801527, 4594.323829709801, 22629.000061389095, 49267.39426086359)
NEAR_ABOVE = (
    2.461969814735305e-10, 0.5641895648310689, 7.463210564422699, 48.63719709856814, 196.5208329560771,
    526.4451949954773, 934.5285271719576, 1027.5518868951572, 557.5353353693994,
)
NEAR_BELOW = (
    1.0, 13.228195115474499, 86.70721408859897, 354.9377788878199, 975.7085017432055, 1823.9091668790973,
    2246.3376081871097, 1656.6630919416134, 557.5353408177277,
)
FAR_ABOVE = (
    0.5641895835477551, 1.275366707599781, 5.019050422511805, 6.160210979930536, 7.4097426995044895,
    2.9788666537210022,
)
FAR_BELOW = (
    1.0, 2.2605286322011726, 9.396035249380015, 12.048953980809666, 17.08144507475659, 9.608968090632859,
    3.369076451000815,
)
# fmt: on


@inlined
def _polynomial(x: Any, coefficients: tuple[float, ...]) -> Any:
    value = coefficients[0] * x + coefficients[1]
    for at in range(2, len(coefficients)):
        value = value * x + coefficients[at]
    return value


@inlined
def normal_below(z: Any) -> Any:
    """The probability below each of some lanes' z-scores."""
    x = abs(z * ROOT_HALF)
    x = if_less(x, FARTHEST, x, FARTHEST)
    square = x * x
    # Below 1 the ratio is the error function, and from there its complement.
    above = exp(0.0 - square) * if_less(x, 8.0, _polynomial(x, NEAR_ABOVE), _polynomial(x, FAR_ABOVE))
    below = if_less(x, 8.0, _polynomial(x, NEAR_BELOW), _polynomial(x, FAR_BELOW))
    above = if_less(x, 1.0, x * _polynomial(square, ERF_ABOVE), above)
    ratio = above / if_less(x, 1.0, _polynomial(square, ERF_BELOW), below)
    tail = 0.5 * if_less(x, 1.0, 1.0 - ratio, ratio)
    central = 0.5 + if_less(z, 0.0, -0.5, 0.5) * ratio
    return if_less(x, ROOT_HALF, central, if_less(z, 0.0, tail, 1.0 - tail))
