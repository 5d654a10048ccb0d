"""Numbers as spreadsheets and people spell them: 1,234.5 and 1.234,5, 12%, $3, (4), Infinity."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

# Other programs' words for "no value". They mean that among numbers and dates, but are labels among labels.
MISSING_WORDS = frozenset({"", "?", "na", "n/a", "nan", "-nan", "null", "none", "<na>", "nat", "\\n", "#n/a"})
ENOUGH_PROOFS = 50
INFINITY = re.compile(r"([-+]?)(?:inf|infinity|∞)", re.IGNORECASE)
MAY_BE_NUMBER = re.compile(r"[-+(0-9.,$€£¥₹∞iI]")
ADDRESS = re.compile(r"(?:[01]?\d?\d|2[0-5]\d)(?:\.(?:[01]\d\d|2[0-5]\d)){3}")
EXPONENT = r"(?:[eE][-+]?[0-9]{1,4})?"
PLAIN = {mark: re.compile(rf"[-+]?(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+){EXPONENT}") for mark in ".,"} | {
    "": re.compile(rf"[-+]?[0-9]+{EXPONENT}")
}
# Groups of three digits, or India's 12,34,567.
GROUPED = {
    mark: re.compile(
        rf"[1-9][0-9]{{0,2}}(?:([{other}'\u2019\s])[0-9]{{3}}(?:\1[0-9]{{3}})*"
        rf"|(?:{other}[0-9]{{2}})+{other}[0-9]{{3}}(?<=,...))(?:[{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}
DRESSED = re.compile(r"([-+]?)([$€£¥₹]?)\s?([-+]?)([0-9.,][0-9.,'\u2019\seE+-]{0,400}?)\s?([$€£¥₹%]?)")


@dataclass(frozen=True)
class NumberStyle:
    """What is known of a file's decimal mark.

    `decimal` is the mark that the user has `given` or that the first rows prove. `assumed` is the one to take
    for granted in cells such as 1.234, if any.
    """

    decimal: str | None = None
    assumed: str = "."
    given: bool = False


def is_missing(text: str) -> bool:
    return text.lower() in MISSING_WORDS


def plain_number(text: str, mark: str) -> float | None:
    """The value of a cell that needs no thought about its column: NaN if it is missing, None if it does."""
    if PLAIN[mark].fullmatch(text):
        return float(text.replace(",", "."))
    if infinity := INFINITY.fullmatch(text):
        return float(f"{infinity[1]}inf")
    return math.nan if is_missing(text) else None


def readings(text: str) -> dict[str, float]:
    """A cell's value under each decimal mark that makes it a number. Those of 1,234 differ."""
    text = text.strip().replace("\u2212", "-")
    if not MAY_BE_NUMBER.match(text):
        return {}
    if (value := plain_number(text, "")) is not None:
        return {} if math.isnan(value) else {".": value, ",": value}
    if text.startswith("(") and text.endswith(")") and not re.search(r",\s|\d,\d\)", text):
        text = f"-{text[1:-1]}"
    dressed = DRESSED.fullmatch(text)
    if not dressed or (dressed[1] and dressed[3]) or ADDRESS.fullmatch(text):
        return {}
    found = {}
    for mark in ".,":
        digits = dressed[4]
        if GROUPED[mark].fullmatch(digits):
            digits = re.sub(f"[^0-9{mark}]", "", digits)
        if PLAIN[mark].fullmatch(digits):
            mantissa, _, exponent = digits.replace(",", ".").lower().partition("e")
            # Moving the exponent, unlike dividing by 100, gives the double nearest to the percentage.
            shifted = int(exponent or 0) - 2 * (dressed[5] == "%")
            found[mark] = float(f"{dressed[1] or dressed[3]}{mantissa}e{shifted}")
    return found


def is_number(text: str) -> bool:
    return bool(PLAIN["."].fullmatch(text) or readings(text))


def proven_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark of most cells that can be read in one way only."""
    found = (readings(text) for text in texts if "." in text or "," in text)
    proofs = Counter(islice((next(iter(own)) for own in found if len(own) == 1), ENOUGH_PROOFS))
    return None if proofs["."] == proofs[","] else proofs.most_common(1)[0][0]


def unit_of(text: str) -> str:
    """The currency or percent sign of a number, if it has one."""
    return "".join(re.findall("[$€£¥₹%]", text))
