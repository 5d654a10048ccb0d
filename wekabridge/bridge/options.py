"""Weka's command lines as data: a class name, options, and the words after `--`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from wekabridge.bridge.backend import java_class, strings, to_list
from wekabridge.bridge.jvm import java_call
from wekabridge.errors import SettingError, WekaError

Option: TypeAlias = tuple[str, str | None]  # A flag such as "-C", and its value if it takes one.

MAX_NESTING = 30
_FLAG = re.compile(r"-(?!Infinity$)[A-Za-z][\w-]*")
_PASTING_FAULTS = {
    r'[^\s\\"]""': "Its inner quotes lost their backslashes: in Python, paste it into a raw string.",
    r"[\u00a0\u2010-\u201f\u2212]": "It holds typographic dashes, quotes or spaces: type plain ones.",
    r"\s'": "Weka groups words with double quotes, not single ones.",
}


@dataclass(frozen=True)
class CommandLine:
    """`tail` holds the options of the scheme that a meta scheme wraps."""

    name: str
    options: tuple[Option, ...] = ()
    tail: tuple[str, ...] = ()

    @classmethod
    def parse(cls, scheme: str) -> CommandLine:
        # The Explorer's output, from which papers quote, has this heading on the scheme's line.
        words = _split(scheme.strip().removeprefix("Scheme:"))
        if words.count("--") > MAX_NESTING:
            raise SettingError(f"The scheme nests more than {MAX_NESTING} others, one inside the next.")
        if not words:
            raise SettingError("The scheme is empty. Give a name such as 'J48', followed by any options.")
        return cls.of(words[0], words[1:])

    @classmethod
    def of(cls, name: str, words: Sequence[str]) -> CommandLine:
        end = words.index("--") if "--" in words else len(words)
        options: list[Option] = []
        for word in words[:end]:
            if options and options[-1][1] is None and not _FLAG.fullmatch(word):
                options[-1] = (options[-1][0], word)
            elif word:
                options.append((word, None))
        return cls(name, tuple(options), tuple(words[end + 1 :]))

    @property
    def words(self) -> list[str]:
        head = [word for option in self.options for word in option if word is not None]
        return [*head, "--", *self.tail] if self.tail else head

    def values(self, flag: str) -> list[str | None]:
        return [value for each, value in self.options if each == flag]

    def changed(self, changes: Mapping[str, str | bool]) -> CommandLine:
        """With these flags set to a value, switched on (True) or removed (False)."""
        kept = [option for option in self.options if option[0] not in changes]
        added = [(flag, None if value is True else value) for flag, value in changes.items() if value is not False]
        return replace(self, options=(*kept, *added))

    def __str__(self) -> str:
        return join([self.name, *self.words])


def pasting_advice(scheme: str) -> str:
    """For a scheme that was refused, what may have happened to it on its way from a paper or the Explorer."""
    return "".join(f" {advice}" for pattern, advice in _PASTING_FAULTS.items() if re.search(pattern, scheme))


@java_call
def join(words: Iterable[str]) -> str:
    return str(java_class("weka.core.Utils").joinOptions(strings(words)))


def _split(scheme: str) -> list[str]:
    try:
        return _split_in_weka(scheme)
    except (WekaError, UnicodeError) as error:
        raise SettingError(f"The scheme {scheme!r} can't be split into options. Check its quotes.") from error


@java_call
def _split_in_weka(scheme: str) -> list[str]:
    return to_list(java_class("weka.core.Utils").splitOptions(scheme))
