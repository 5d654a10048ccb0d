"""Our own parsers on damaged copies of good files: each gives a result or one of our errors, and soon.

With WEKABRIDGE_FUZZ_SECONDS, each parser is tried for that long, and not on a fixed few copies.
"""

import contextlib
import itertools
import os
import random
import re
import time
from pathlib import Path

import pytest

import wekabridge as wb
from wekabridge.replaying import figures, running
from wekabridge.replaying.guard import harmless
from wekabridge.replaying.job import Job
from wekabridge.replaying.relation import filter_scheme, split_relation
from wekabridge.selection import component

TESTS = Path(__file__).parent
SECONDS, COPIES = float(os.getenv("WEKABRIDGE_FUZZ_SECONDS", "0")), 60
WORDS = [
    *"\"',;\t \n\r\\%#@?{}[]:=-.<>\0²٣é\ufeff", "", "--", "nan", "inf", "1e999", "-1", "9" * 30, "0x1F", "1,5", "1.2.3",
    "2024-13-45", "01/02/2024", "12:00+25:00", '""', "\n\n", "@data", "#fields", "weka.filters.", "true", "()",
]  # fmt: skip
COMMAND = 'java -cp weka.jar weka.classifiers.meta.Bagging -t "a b.arff" -x 5 -c 2 -W weka.classifiers.trees.J48 -- -U'
DATED = 'Sales\n\nday;amount;note;kind\n01.02.2024;1.234,5;"a;b";x\n13.02.2024;-7;;y\n14.02.2024;3,0;"c\nd";x\n'
PLAN = (
    'repeats = 2\n[data]\none = { data = "a.csv", drop = ["id"] }\n[selectors]\nGA = "wrapper"\n[learners]\nt = "J48"\n'
)


def damaged(content, rng):
    parts = re.findall(rb"\w+|\W", content) if rng.random() < 0.7 else content.splitlines(keepends=True)
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        at = int(len(parts) * rng.random() ** 2)  # Headers come first, and matter most.
        others = [[], [rng.choice(WORDS).encode()], rng.sample(parts, min(2, len(parts))), parts[at : at + 1] * 3]
        parts[at : at + rng.choice([0, 1, 1, 1, 4, 4, len(parts)])] = rng.choice(others)
    return b"".join(parts) + rng.randbytes(rng.random() < 0.02)


def files(*patterns, lines=None):
    found = (path for pattern in patterns for path in sorted(TESTS.glob(pattern)))
    return [(path.suffix, b"".join(path.read_bytes().splitlines(keepends=True)[:lines])) for path in found]


def replayed(path):
    """All that comes before Weka's own work."""
    job = running._parse(running._content(path, "utf-8"))
    if isinstance(job, Job):
        harmless(job.scheme)
        list(map(filter_scheme, split_relation(job.relation)[1]))
        for figures_of in (figures.evaluation_figures, figures.line_figures):
            assert all(figures.same(value, value) for value in figures_of(job.output).values())
        figures.class_labels(job.output), figures.model_numbers(job.output)


def setting(path):
    text = path.read_text("utf-8", "replace")
    readers = {
        ".toml": lambda: wb.read_plan(path),
        ".cost": lambda: wb.read_costs(path),
        ".method": lambda: component(text, "method", imports=False),
        ".scheme": lambda: wb.from_scheme(text),
    }
    readers[path.suffix]()


PARSERS = {
    "delimited": (wb.read, [*files("cases/*.csv", lines=8), (".csv", DATED.encode())]),
    "declared": (wb.read, files("cases/keel.dat", "cases/zeek*", "cases/libsvm-*", "cases/base-a.libsvm", lines=25)),
    "replay": (
        replayed,
        [*files("replay/saved/*.txt", "replay/saved/*.xml", "replay/saved/*.exp"), (".txt", COMMAND.encode())],
    ),
    "settings": (
        setting,
        [
            (".toml", PLAN.encode()),
            (".cost", b"% rows, columns\n2 2\n0 1.5\n10 0\n"),
            (".method", b"wrapper search='ga population=20' learner=IBk -K 3 keep=('a',) search__generations=2"),
            (".scheme", b'Bagging -I 3 -W SMO -- -C 2 -K "RBFKernel -G 0.5"'),
        ],
    ),
}


@pytest.mark.timeout(SECONDS + 60)
@pytest.mark.parametrize("name", PARSERS)
def test_damage_gives_a_result_or_our_own_error(name, tmp_path):
    (parse, originals), rng, end = PARSERS[name], random.Random(0), time.monotonic() + SECONDS
    faults = {}
    for count in itertools.takewhile(lambda count: count < COPIES or time.monotonic() < end, itertools.count()):
        suffix, content = rng.choice(originals)
        (path := tmp_path / f"copy{suffix}").write_bytes(damaged(content, rng))
        try:
            with contextlib.suppress(wb.WekaBridgeError):
                parse(path)
        except Exception as error:
            faults.setdefault(repr(error)[:40], path.rename(path.with_stem(f"fault-{count}")))
    print(f"{name}: {count + 1:,} copies")
    assert faults == {}


def test_an_arff_header_cut_at_any_place_is_refused(tmp_path):
    header = (
        "@relation pots\n@attribute width real % cm\n@attribute note string {2}\n@attribute made date yyyy\n"
        "@attribute parts relational\n@attribute size integer [1,9]\n@end parts\n@attribute kind {a,'b c'} {3}\n@data"
    )
    for length in range(len(header)):
        (path := tmp_path / "cut.arff").write_text(header[:length])
        with pytest.raises(wb.DataError):
            wb.read(path)
