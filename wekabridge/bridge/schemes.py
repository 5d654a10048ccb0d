"""From a scheme string to a Java object and back, refusing any option that Weka would not apply."""

import functools
import math
import re
from dataclasses import replace
from typing import Any

from wekabridge.bridge import catalogue
from wekabridge.bridge.backend import java_class, strings, to_list
from wekabridge.bridge.catalogue import Role, short_name
from wekabridge.bridge.jvm import java_call
from wekabridge.bridge.options import CommandLine, Option
from wekabridge.errors import SettingError, WekaError

_FLOAT32_PRECISION = 1e-6  # Some schemes, J48 among them, keep their numbers as floats.


def create(scheme: str, role: Role) -> Any:
    """A fresh Java object for a short name, a full one, or a command line from the Explorer."""
    return _instantiate(_checked(scheme, role))


@functools.lru_cache(maxsize=1024)
def canonical(scheme: str, role: Role) -> str:
    """The full command line, with every default spelt out, as the Explorer shows it."""
    return scheme_of(create(scheme, role))


def scheme_of(java_object: Any) -> str:
    return str(_command_line(java_object))


@java_call
def describe(scheme: str, role: Role) -> tuple[str, list[tuple[str, str]]]:
    """Weka's summary of a scheme, and the synopsis and description of each of its options."""
    helper, created = java_class("wekabridge.Schemes"), create(scheme, role)
    texts = [" ".join(text.split()) for text in to_list(helper.help(created))]
    return helper.summary(created), list(zip(texts[::2], texts[1::2], strict=True))


@functools.lru_cache(maxsize=1024)
def _checked(scheme: str, role: Role) -> CommandLine:
    return _check(CommandLine.parse(scheme), role)


def _check(given: CommandLine, role: Role | None) -> CommandLine:
    """The same command line with full class names, once each of its options is known to take effect."""
    line = _with_checked_parts(replace(given, name=catalogue.resolve(given.name, role)))
    applied = _command_line(_instantiate(line))
    for option in line.options:
        if not _is_applied(option, line, applied):
            flag, value = option
            kept = f" and uses {flag} {other[0]}" if value and (other := applied.values(flag)) else ""
            raise SettingError(
                f"{short_name(line.name)} ignores {f'{flag} {value}' if value else flag}{kept}: the value is out "
                f"of range, or other options rule it out. {_where_to_look(line)}"
            )
    return line


def _with_checked_parts(line: CommandLine) -> CommandLine:
    """Check the schemes inside this one. An option holds a scheme if its default does."""
    if not line.words:
        return line
    defaults = _defaults(line.name)
    options, tail = list(line.options), line.tail
    for at, (flag, value) in enumerate(line.options):
        default = next(iter(defaults.values(flag)), None) or ""
        if value is None or not (default.startswith("weka.") or value.startswith("weka.")):
            continue
        role = catalogue.role_of(default.partition(" ")[0])
        part = CommandLine.parse(value)
        if tail and not part.words and flag == _wrapping_flag(line):
            part = _check(CommandLine.of(part.name, tail), role)
            options[at], tail = (flag, part.name), tuple(part.words)
        else:
            options[at] = (flag, str(_check(part, role)))
    return replace(line, options=tuple(options), tail=tail)


def _wrapping_flag(line: CommandLine) -> str:
    """The option whose scheme takes the words after `--`."""
    return "-W" if line.values("-W") else "-B"


def _is_applied(option: Option, line: CommandLine, applied: CommandLine) -> bool:
    flag, value = option
    reported = applied.values(flag)
    if reported and (value is None or any(_same_value(value, other or "") for other in reported)):
        return True
    number = _number(value)
    if number is not None and reported and _number(reported[0]) is not None:
        return False
    if _differ(line, line.changed({flag: False})):
        return True
    if reported or value is None:
        return False
    # Weka leaves some defaults out of its report. This value is one if a value next to it has an effect.
    return number is None or _differ(line, line.changed({flag: f"{number + 1:g}"}))


def _same_value(given: str, reported: str) -> bool:
    first, second = _number(given), _number(reported)
    if first is not None and second is not None:
        return math.isclose(first, second, rel_tol=_FLOAT32_PRECISION)
    if given.startswith("weka"):  # A scheme inside, which has had its own check.
        return given.split()[0] == reported.partition(" ")[0]
    return given.replace(" ", "").lower() == reported.replace(" ", "").lower()


def _number(text: str | None) -> float | None:
    try:
        return float(text or "")
    except ValueError:
        return None


def _differ(first: CommandLine, second: CommandLine) -> bool:
    try:
        return not _same_state(_instantiate(first), _instantiate(second))
    except (SettingError, WekaError):
        return True


@java_call
def _same_state(first: Any, second: Any) -> bool:
    return bool(java_class("wekabridge.Schemes").sameState(first, second))


@functools.cache
def _defaults(class_name: str) -> CommandLine:
    try:
        return _command_line(_instantiate(CommandLine(class_name)))
    except SettingError:  # Some schemes have an option that must be given.
        return CommandLine(class_name)


@java_call
def _command_line(java_object: Any) -> CommandLine:
    helper = java_class("wekabridge.Schemes")
    words = to_list(helper.options(java_object))
    while words and not words[-1]:  # Older schemes pad their options with empty words.
        words.pop()
    return CommandLine.of(helper.className(java_object), words)


def _instantiate(line: CommandLine) -> Any:
    try:
        return _construct(line)
    except WekaError as error:
        cause = re.sub(r"^([\w.]+(Exception|Error): )+", "", str(error)).strip().rstrip(".!")
        raise SettingError(
            f"{short_name(line.name)} refuses its options. {cause}. {_where_to_look(line)}"
        ) from error


@java_call
def _construct(line: CommandLine) -> Any:
    return java_class("wekabridge.Schemes").create(line.name, strings(line.words))


def _where_to_look(line: CommandLine) -> str:
    return f"`wekabridge schemes {line.name}` lists its options."
