"""The JVM's settings. They live in environment variables, so that spawned workers inherit them."""

import importlib.util
import os
import re
import shlex
import zipfile
from collections.abc import Iterable
from pathlib import Path

from wekabridge.bridge import backend
from wekabridge.errors import JavaError, SettingError

HEAP = "WEKABRIDGE_HEAP"
WEKA_JAR = "WEKABRIDGE_WEKA_JAR"
JARS = "WEKABRIDGE_JARS"
JAVA_OPTIONS = "WEKABRIDGE_JAVA_OPTIONS"
VERBOSE = "WEKABRIDGE_VERBOSE"

_MIN_HEAP_MEGABYTES = 32


def configure(
    *,
    heap: str | None = None,
    weka_jar: str | os.PathLike[str] | None = None,
    jars: Iterable[str | os.PathLike[str]] | None = None,
    weka_home: str | os.PathLike[str] | None = None,
    java_home: str | os.PathLike[str] | None = None,
    java_options: Iterable[str] | None = None,
    verbose: bool | None = None,
) -> None:
    """Set up the JVM, before anything has used Weka. Processes started afterwards inherit the settings.

    `heap` is Java's memory limit, such as "512m" or "8g"; the default is 60% of the machine's memory.
    `weka_jar` picks another Weka, and `jars` go on the class path with it. `weka_home` is the folder of
    installed Weka packages (default: wekafiles in the home folder), and `java_home` that of Java.
    `java_options` are further JVM options. With `verbose`, what Weka prints goes to standard error.

    Changing a setting once the JVM runs raises `JavaError`.
    """
    if isinstance(jars, str | os.PathLike):
        jars = [jars]
    if isinstance(java_options, str):
        java_options = _words(java_options)
    wanted = {
        HEAP: None if heap is None else f"{_megabytes(heap)}m",
        WEKA_JAR: weka_jar and _checked_weka_jar(weka_jar),
        JARS: None if jars is None else os.pathsep.join(str(_existing(jar, "jar")) for jar in jars),
        "WEKA_HOME": weka_home and _existing(weka_home, "Weka folder"),
        "JAVA_HOME": java_home and _existing(java_home, "Java folder"),
        JAVA_OPTIONS: None if java_options is None else shlex.join(java_options),
        VERBOSE: None if verbose is None else "1" * verbose,
    }
    changes = {
        name: str(value) for name, value in wanted.items() if value is not None and str(value) != os.getenv(name, "")
    }
    if changes and backend.is_running():
        raise JavaError(
            f"It is too late to set {', '.join(changes)}: the JVM is running, and it can't restart. "
            "Restart Python, and call wekabridge.configure before anything that uses Weka."
        )
    os.environ.update(changes)


def users_options() -> str:
    """All the options that the user gives Java, through us or through its own variables."""
    names = (JAVA_OPTIONS, "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
    return " ".join(filter(None, map(os.getenv, names)))


def memory_options() -> list[str]:
    """The heap's limit and its collector, where the user's own options leave them open."""
    heap, chosen = os.getenv(HEAP), users_options()
    options = [f"-Xmx{_megabytes(heap)}m"] if heap else [] if "MaxRAM" in chosen else ["-XX:MaxRAMPercentage=60"]
    if not re.search(r"-XX:([+-]Use\w+GC\b|Flags=|VMOptionsFile=)", chosen):
        # Left to itself, this collector takes gigabytes to get its share of the time from 5% down to 1%.
        options += ["-XX:+UseParallelGC", *([] if "GCTimeRatio" in chosen else ["-XX:GCTimeRatio=19"])]
    return options


def extra_options() -> list[str]:
    return _words(os.getenv(JAVA_OPTIONS, ""))


def extra_jars() -> list[Path]:
    return [_existing(jar, "jar") for jar in os.getenv(JARS, "").split(os.pathsep) if jar]


def is_verbose() -> bool:
    return os.getenv(VERBOSE, "").lower() not in ("", "0", "false", "no")


def bundled(name: str) -> Path:
    """A file that comes with python-weka-wrapper3."""
    # Importing its modules would configure logging for the whole program, so only locate it.
    spec = importlib.util.find_spec("weka")
    if spec is None or spec.origin is None:
        raise JavaError("Weka was not found. Run: pip install python-weka-wrapper3")
    return Path(spec.origin).parent / "lib" / name


def weka_jar() -> Path:
    chosen = os.getenv(WEKA_JAR)
    return _checked_weka_jar(chosen) if chosen else bundled("weka.jar")


def _words(options: str) -> list[str]:
    """Options split as a shell would, but that a backslash is kept, as Windows' paths need."""
    words = shlex.shlex(options, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return list(words)
    except ValueError:
        raise SettingError(f"The Java options {options} lack a closing quote.") from None


def _megabytes(heap: object) -> int:
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mgt])i?b?", str(heap).strip().lower())
    megabytes = int(float(size[1]) * 1024 ** "mgt".index(size[2])) if size else 0
    if megabytes < _MIN_HEAP_MEGABYTES:
        raise SettingError(f"The heap is {heap!r}. Give at least {_MIN_HEAP_MEGABYTES}m, as in '512m' or '8g'.")
    return megabytes


def _existing(path: str | os.PathLike[str], what: str) -> Path:
    if not (found := Path(path).expanduser().absolute()).exists():
        raise SettingError(f"There is no {what} {path}.")
    return found


def _checked_weka_jar(path: str | os.PathLike[str]) -> Path:
    jar = _existing(path, "Weka jar")
    if zipfile.is_zipfile(jar):
        with zipfile.ZipFile(jar) as archive:
            if "weka/core/WekaPackageClassLoaderManager.class" in archive.namelist():
                return jar
    raise SettingError(f"{path} is not the weka.jar of Weka 3.8 or 3.9.")
