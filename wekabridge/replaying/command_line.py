"""A `java weka... -t FILE` command, and any output below it. It is only parsed: no shell ever sees it."""

from __future__ import annotations

import re
import shlex
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from wekabridge.bridge import catalogue
from wekabridge.bridge.options import join
from wekabridge.errors import DataError
from wekabridge.replaying.job import Job, Mode

Number = TypeVar("Number", int, float)

START = re.compile(
    r"""^(?!\s*(?:#|::|REM\b))(?:.*[\s"'])?weka\.(?:Run|classifiers|clusterers|attributeSelection)\b""", re.M
)
_MAIN_CLASS = re.compile(r"weka\.(Run|(classifiers|clusterers|attributeSelection)\.[\w.]+)")
# Options of Weka's own evaluation that only say what to print or write, with and without a value.
_OUTPUT = {
    "classifier": (
        ("-d", "-p", "-z", "-classifications", "-threshold-file", "-threshold-label", "-toggle"),
        ("-o", "-v", "-i", "-k", "-g", "-distribution", "-do-not-output-per-class-statistics",
         "-output-models-for-training-splits", "-force-batch-training"),
    ),
    "clusterer": (("-d", "-p", "-g"), ("-force-batch-training",)),
    "evaluator": ((), ()),
}  # fmt: skip


def parse_command_line(text: str) -> Job:
    """The run that the first Weka command in the text asks for."""
    text = re.sub(r"[\\^`][ \t]*\n", " ", text)
    start = START.search(text)
    line, _, output = text[start.start() if start else 0 :].partition("\n")
    if re.search(r"(?m)^.*\bjava\b.*\sweka\.\w", output):
        raise DataError("it holds several commands. Give each a file of its own.")
    name, *words = _scheme_words(line)
    scheme = catalogue.resolve(name.lstrip("."), "classifier", "clusterer", "evaluator")
    role, options = catalogue.role_of(scheme), _Options(words)
    for flag in _OUTPUT[str(role)][0]:
        options.take(flag)
    for flag in _OUTPUT[str(role)][1]:
        options.has(flag)
    job = {"classifier": _classifying, "clusterer": _clustering, "evaluator": _selecting}[str(role)](options)
    return replace(job, scheme=f"{scheme} {join(options.words)}".strip(), output=output)


def _scheme_words(line: str) -> list[str]:
    """The words from the scheme's name up to any pipe, redirection or further command."""
    # A backslash in a Windows path escapes nothing.
    lexer = shlex.shlex(re.sub(r"(?<!\\)\\(?=\w)", r"\\\\", line), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError as error:
        raise DataError(f"its command can't be split into words ({error}).") from error
    start = next((at for at, word in enumerate(words) if _MAIN_CLASS.fullmatch(word)), len(words))
    words = words[start:]
    command = list(takewhile(lambda word: not re.fullmatch(r"[();<>|&]+", word), words))
    if re.search(r"\s2>", line) and command[-1:] == ["2"] and len(command) < len(words):
        command.pop()
    command = [word for word in command if word not in ("weka.Run", "-no-scan", "-no-load")]
    if not command:
        raise DataError("its command names no scheme.")
    return command


class _Options:
    """A command's words. Weka takes its own options from those before `--`, and leaves the rest to the scheme."""

    def __init__(self, words: list[str]) -> None:
        self.words = words

    def has(self, flag: str) -> bool:
        if (at := self._position(flag)) is not None:
            del self.words[at]
        return at is not None

    def take(self, flag: str) -> str | None:
        if (at := self._position(flag)) is None:
            return None
        if at + 1 == len(self.words):
            raise DataError(f"its option {flag} has no value.")
        del self.words[at]
        return self.words.pop(at)

    def number(self, flag: str, kind: type[Number]) -> Number | None:
        value = self.take(flag)
        try:
            return None if value is None else kind(value)
        except ValueError:
            raise DataError(f"its option {flag} is {value!r}, which is not a fitting number.") from None

    def class_position(self) -> int | None:
        value = self.take("-c")
        if value is not None and not re.fullmatch(r"first|last|[1-9][0-9]{0,8}", value):
            raise DataError(f"its class is given as -c {value}. Weka takes first, last or a number from 1.")
        return None if value is None else 0 if value == "first" else -1 if value == "last" else int(value) - 1

    def _position(self, flag: str) -> int | None:
        own = list(takewhile("--".__ne__, self.words))
        return own.index(flag) if flag in own else None


def _classifying(options: _Options) -> Job:
    folds, percent = options.number("-x", int), options.number("-split-percentage", float)
    test, untested = options.take("-T"), options.has("-no-cv")
    seed, target = options.number("-s", int), options.class_position()
    return Job(
        "classify",
        "",
        "test set" if test else "split" if percent is not None else "training" if untested else "folds",
        folds=10 if folds is None else folds,
        percent=percent or 0,
        seed=1 if seed is None else seed,
        keep_order=options.has("-preserve-order") and percent is not None,
        costs=options.take("-m"),
        target=-1 if target is None else target,
        train_file=options.take("-t"),
        test_file=test,
        model_file=options.take("-l"),
    )


def _clustering(options: _Options) -> Job:
    if options.take("-x") or options.take("-l"):
        raise DataError("it cross-validates or loads a clusterer, which isn't replayed. Take -x and -l out.")
    options.take("-s")
    train, test = options.take("-t"), options.take("-T")
    mode: Mode = "test set" if test else "training"
    return Job("cluster", "", mode, target=options.class_position(), train_file=train, test_file=test)


def _selecting(options: _Options) -> Job:
    folds, seed, target = options.number("-x", int), options.number("-n", int), options.class_position()
    return Job(
        "select",
        "",
        "training" if folds is None else "folds",
        search=options.take("-s"),
        folds=folds or 0,
        seed=1 if seed is None else seed,
        target=-1 if target is None else target,
        train_file=options.take("-i"),
    )
