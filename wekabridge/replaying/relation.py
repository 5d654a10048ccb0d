"""The filters that a relation's name records. Weka adds each one's class and options, without their spaces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations, islice

from wekabridge.bridge import catalogue, schemes
from wekabridge.bridge.options import CommandLine, join
from wekabridge.errors import DataError, SettingError
from wekabridge.replaying.guard import harmless

_CLASS = r"weka\.(?:[a-z]\w*\.)*[A-Z]\w*"
MOST_READINGS = 300


def split_relation(relation: str) -> tuple[str, list[str]]:
    """The name that the data first had, and each filter's entry.

    >>> split_relation("iris-weka.filters.unsupervised.attribute.Remove-R1-2")
    ('iris', ['weka.filters.unsupervised.attribute.Remove-R1-2'])
    """
    base, *entries = re.split(r"-(?=weka\.filters\.)", relation)
    return base, entries


def filter_scheme(entry: str) -> str:
    """The filter that made an entry.

    A dash may start an option or be part of a value, so the reading is taken that Weka would write the same way.

    >>> filter_scheme("weka.filters.unsupervised.attribute.Normalize-S2.0-T-1.0")
    'weka.filters.unsupervised.attribute.Normalize -S 2.0 -T -1.0'
    """
    name = entry.partition("-")[0].strip()
    glued, accepted = entry[len(name) :], None
    name = catalogue.resolve(name, "filter")
    for words in islice(_readings(glued, _flags(entry)), MOST_READINGS):
        given = join([name, *words])
        scheme = harmless(given)
        try:
            written = "".join(word.strip() for word in CommandLine.parse(schemes.canonical(scheme, "filter")).words)
        except SettingError:
            continue
        if written in (glued, "".join(words)):
            return scheme
        accepted = accepted or scheme  # Another version of Weka may write other defaults.
    if accepted is None:
        raise DataError(
            f"The options of the filter {entry!r} can't be read back from the relation's name. "
            "Apply the filters in the Explorer, save the data, and give that file as --data."
        )
    return accepted


def _flags(entry: str) -> dict[str, bool]:
    """The options of every scheme that an entry names, the longest first, and whether each takes a value."""
    flags = {"--": False}
    for name in reversed(re.findall(_CLASS, entry)):
        if catalogue.role_of(name):
            flags |= {flag: value is not None for flag, value in schemes.defaults_of(name).options}
            synopses = (synopsis.split() for synopsis, _ in schemes.describe(name)[1] if synopsis.startswith("-"))
            flags |= {words[0]: len(words) > 1 for words in synopses}
    return dict(sorted(flags.items(), key=lambda item: -len(item[0])))


def _readings(glued: str, flags: dict[str, bool]) -> Iterator[list[str]]:
    """The ways to cut the text into words, from the one that finds the most options on."""
    # The options of a scheme inside a value keep their spaces.
    found = list(re.finditer(rf"(?<! )(?:{'|'.join(map(re.escape, flags))})", glued))
    if not found or found[0].start():
        yield [glued] if glued else []
        return
    for n_skipped in range(len(found)):
        for skipped in combinations(found[:0:-1], n_skipped):
            kept = [flag for flag in found if flag not in skipped]
            ends = [*(flag.start() for flag in kept[1:]), len(glued)]
            options = [(flag[0], glued[flag.end() : end]) for flag, end in zip(kept, ends, strict=True)]
            # An empty value is a default.
            yield [word for flag, value in options if value or not flags[flag] for word in (flag, value) if word]
