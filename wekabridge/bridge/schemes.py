"""From a scheme string to a Java object and back, refusing any option that Weka would not apply.

Weka's setters often keep the old value when a new one is out of range. So each scheme is built once, and
what it then reports is compared with what it was given.
"""

import functools
import math
import re
from dataclasses import replace
from typing import Any, NamedTuple

from wekabridge.bridge import catalogue
from wekabridge.bridge.backend import java_class, strings, to_list
from wekabridge.bridge.catalogue import Role, short_name
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.options import CommandLine, Option, pasting_advice
from wekabridge.errors import SettingError, WekaError

FLOAT32_PRECISION = 1e-6  # Some schemes, J48 among them, keep their numbers as floats.


class _Checked(NamedTuple):
    line: CommandLine  # As given, but with full class names.
    fully_reported: bool  # Whether Weka's own account of the options would make the same scheme.


def create(scheme: str, role: Role | None) -> Any:
    """A fresh Java object for a short name, a full one, or a command line from the Explorer."""
    return instantiate(_checked(scheme, role).line)


@functools.lru_cache(maxsize=1024)
def canonical(scheme: str, role: Role | None) -> str:
    """The full command line, with the defaults spelt out as the Explorer shows them."""
    line, fully_reported = _checked(scheme, role)
    return scheme_of(instantiate(line)) if fully_reported else str(line)


@functools.lru_cache(maxsize=1024)
def part(scheme: str, java_type: str) -> str:
    """The full command line of a scheme that is to be the value of a property of this type."""
    line = CommandLine.parse(scheme)
    fitting = catalogue.of_type(line.name, java_type)
    if not fitting:
        advice = catalogue.remedy(line.name, None)
        raise SettingError(f"{short_name(line.name)} is not a {short_name(java_type)}. {advice}")
    named = str(replace(line, name=fitting[0] if len(fitting) == 1 else line.name))
    checked = _checked(named, None)
    if checked.line.words and not checked.fully_reported:
        raise SettingError(
            f"Weka would lose an option of {scheme!r} inside another scheme. Write the outer one as text."
        )
    return canonical(named, None)


@java_call
def fresh(class_name: str) -> Any:
    """A Java object with its defaults."""
    return _helper().create(class_name)


@java_call
def class_name(java_object: Any) -> str:
    return str(_helper().className(java_object))


def scheme_of(java_object: Any) -> str:
    return str(report(java_object))


@functools.cache
@java_call
def defaults_of(class_name: str) -> CommandLine:
    """The options that the Explorer starts from."""
    return report(fresh(class_name))


@java_call
def describe(class_name: str) -> tuple[str, list[tuple[str, str]]]:
    """Weka's summary of a scheme, and the synopsis and description of each of its options."""
    helper, created = _helper(), fresh(class_name)
    texts = [" ".join(text.split()) for text in to_list(helper.help(created))]
    return helper.summary(created), list(zip(texts[::2], texts[1::2], strict=True))


@functools.lru_cache(maxsize=1024)
@java_call
def _checked(scheme: str, role: Role | None) -> _Checked:
    try:
        return _check(CommandLine.parse(scheme), role)
    except SettingError as error:
        raise SettingError(f"{error}{pasting_advice(scheme)}") from None


def _check(given: CommandLine, role: Role | None) -> _Checked:
    line, fully_reported = _check_parts(replace(given, name=catalogue.resolve(given.name, role)))
    account = report(instantiate(line))
    for flag, value in line.options:
        reported = account.values(flag)
        if reported and (value is None or any(_same_value(value, other or "") for other in reported)):
            continue
        overruled = _number(value) is not None and any(_number(other) is not None for other in reported)
        if not overruled and _differ(line, line.changed({flag: False})):
            fully_reported &= bool(reported)
        elif reported or not _is_unreported_default((flag, value), line):
            option = flag if value is None else f"{flag} {value}"
            instead = f" and uses {flag} {reported[0]}" if reported and reported[0] not in (None, "", value) else ""
            raise SettingError(
                f"{short_name(line.name)} ignores {option}{instead}: it is out of range, or other options "
                f"rule it out. {_where_to_look(line)}"
            )
    return _Checked(line, fully_reported and is_accepted(account))


def _check_parts(line: CommandLine) -> _Checked:
    """Check the schemes inside this one. The words after `--` belong to the one at -W, or else at -B."""
    defaults = defaults_of(line.name)
    wrapping = "-W" if line.values("-W") or defaults.values("-W") else "-B"
    if line.tail and not line.values(wrapping):
        line = replace(line, options=(*line.options, *((wrapping, name) for name in defaults.values(wrapping))))
    options, tail, fully_reported = list(line.options), line.tail, True
    for at, (flag, value) in enumerate(line.options):
        # An option holds a scheme if its default does. Some, such as distances, have no role of their own.
        usual = _first_word(next(iter(defaults.values(flag)), None))
        role = catalogue.role_of(usual or _first_word(value))
        is_component = not role and usual.startswith("weka.") and catalogue.matches(_first_word(value), None)
        if value is None or not (role or is_component):
            continue
        part = CommandLine.parse(value)
        if takes_tail := bool(flag == wrapping and tail and not part.words):
            part = CommandLine.of(part.name, tail)
        part, part_reported = _check(part, role)
        fully_reported &= part_reported
        options[at] = (flag, part.name if takes_tail else str(part))
        tail = tuple(part.words) if takes_tail else tail
    return _Checked(replace(line, options=tuple(options), tail=tail), fully_reported)


def _is_unreported_default(option: Option, line: CommandLine) -> bool:
    """Weka leaves some defaults out of its report. A number is one if the number after it has an effect."""
    flag, value = option
    number = _number(value)
    if number is None:
        return value is not None
    return _differ(line, line.changed({flag: f"{number + 1:g}"}))


def _same_value(given: str, reported: str) -> bool:
    first, second = _number(given), _number(reported)
    if first is not None and second is not None:
        return math.isclose(first, second, rel_tol=FLOAT32_PRECISION)
    if given.startswith("weka"):  # A scheme inside, which has had its own check.
        return _first_word(given) == _first_word(reported)
    return given.replace(" ", "").lower() == reported.replace(" ", "").lower()


def _number(text: str | None) -> float | None:
    try:
        return float(text or "")
    except ValueError:
        return None


def _first_word(text: str | None) -> str:
    return (text or "").strip().partition(" ")[0]


def is_accepted(line: CommandLine) -> bool:
    try:
        instantiate(line)
    except SettingError:
        return False
    return True


def _differ(first: CommandLine, second: CommandLine) -> bool:
    return not is_accepted(second) or not _helper().sameState(instantiate(first), instantiate(second))


@java_call
def report(java_object: Any) -> CommandLine:
    """Weka's own account of an object's options."""
    words = to_list(_helper().options(java_object))
    while words and not words[-1]:  # Older schemes pad their options with empty words.
        words.pop()
    return CommandLine.of(_helper().className(java_object), words)


def instantiate(line: CommandLine) -> Any:
    """A Java object for a command line with full names, with no check that Weka applies its options."""
    try:
        return _construct(line)
    except WekaError as error:
        cause = re.sub(r"^([\w.]+(Exception|Error): )+", "", str(error)).strip().rstrip(".!")
        raise SettingError(f"{short_name(line.name)} refuses its options. {cause}. {_where_to_look(line)}") from None


@java_call
def _construct(line: CommandLine) -> Any:
    return _helper().configure(_helper().create(line.name), strings(line.words))


def _helper() -> Any:
    return java_class("wekabridge.Schemes")


def _where_to_look(line: CommandLine) -> str:
    return f"`wekabridge schemes {line.name}` lists its options."
