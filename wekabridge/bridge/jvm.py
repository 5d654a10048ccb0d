"""Starting the JVM (lazily, once, silently and offline), and the rules for calling into it."""

import functools
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

from wekabridge.bridge import backend, calls, locate, packages, settings
from wekabridge.bridge.backend import HELPER_JAR, java_class
from wekabridge.bridge.settings import weka_jar
from wekabridge.errors import JavaError, WekaBridgeError, WekaError

__all__ = [
    "HELPER_JAR", "class_path", "heap_megabytes", "java_call", "java_executable", "java_options", "start",
    "versions", "weka_jar",
]  # fmt: skip

P = ParamSpec("P")
T = TypeVar("T")

_AS_A_GUEST = (
    "-Djava.awt.headless=true",
    "-Xrs",  # Ctrl-C and the other signals are Python's.
    "-Xss16m",  # Java fences Python's main stack at this depth. LAPACK would crash at the default.
)

_start_lock = threading.Lock()
_owner: int | None = None  # The process in which the JVM became ready.


def java_executable() -> Path:
    """The system's Java, else the one from the `jre` extra."""
    return locate.find_java().executable


def class_path() -> list[Path]:
    bundled = ("mtj.jar", "core.jar", "arpack_combined.jar", "python-weka-wrapper.jar")
    return [weka_jar(), HELPER_JAR, *map(settings.bundled, bundled), *settings.extra_jars()]


def java_options() -> list[str]:
    """Options that make any Weka process quiet, offline, and independent of locale and time zone."""
    properties = {
        "file.encoding": "UTF-8",
        "user.language": "en",
        "user.country": "US",
        "user.timezone": "UTC",
        "weka.packageManager.offline": "true",
        "WEKA_HOME": packages.scratch_home(packages.weka_home()),
    }
    for name in ("BLAS", "LAPACK", "ARPACK"):
        properties[f"com.github.fommil.netlib.{name}"] = f"com.github.fommil.netlib.F2j{name}"
    chosen = settings.extra_options()
    # Left to itself, this collector takes gigabytes to get its share of the time from 5% down to 1%.
    parallel = ["-XX:+UseParallelGC", "-XX:GCTimeRatio=19"]
    collector = [] if any(option.endswith("GC") for option in chosen) else parallel
    native_access = ["--enable-native-access=ALL-UNNAMED"] if locate.find_java().version >= 22 else []
    return [
        settings.heap_option(), *collector, "-XX:-UsePerfData", "-Xlog:disable",
        "--add-opens=java.base/java.lang=ALL-UNNAMED", *native_access,
        *(f"-D{name}={value}" for name, value in properties.items()), *chosen,
    ]  # fmt: skip


def java_call(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a bridge function: it starts the JVM, Ctrl-C ends it, and Java's exceptions become ours."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        def run() -> T:
            _make_ready()
            calls.note_java_thread()
            try:
                return function(*args, **kwargs)
            except backend.JavaException as error:
                raise _translated(error) from None

        result = calls.interruptibly(run)
        backend.attach()
        return result

    return call


@java_call
def start() -> None:
    """Start the JVM now, if it isn't running."""


@java_call
def heap_megabytes() -> int:
    return int(java_class("java.lang.Runtime").getRuntime().maxMemory()) >> 20


@java_call
def versions() -> dict[str, str]:
    """The versions of Weka and Java that are running, and the bridge to them."""
    return {
        "weka": str(java_class("weka.core.Version")().toString()),
        "java": str(java_class("java.lang.System").getProperty("java.version")),
        "bridge": backend.NAME,
    }


def _make_ready() -> None:
    global _owner
    if _owner not in (None, os.getpid()):
        raise JavaError(
            "This process was forked from one that runs the JVM, which does not survive a fork. Start "
            'workers with spawn: multiprocessing.get_context("spawn"), or joblib\'s default backend.'
        )
    if _owner is None:
        with _start_lock:
            if _owner is None:
                backend.adopt() if backend.is_running() else _launch()
                _owner = os.getpid()
    elif not backend.is_running():
        raise JavaError("The JVM was stopped, and it can't restart. Restart Python, and leave out jvm.stop().")


def _launch() -> None:
    java, jars, options = locate.find_java(), class_path(), java_options()
    if os.getenv(settings.HEAP) or settings.extra_options():
        locate.examine(java.executable, *options)  # A JVM that can't meet them would end this whole process.
    try:
        backend.start(java.home, jars, [*_AS_A_GUEST, *options])
    except (OSError, RuntimeError) as error:
        raise JavaError(f"The JVM in {java.home} did not start: {error}") from None
    java_class("wekabridge.Lifecycle").divertPrints(settings.is_verbose())
    if packages.installed():
        java_class("weka.core.WekaPackageManager").loadPackages(False, False, False)
    if wrapper := sys.modules.get("weka.core.jvm"):
        vars(wrapper).update(started=True, with_package_support=True)


def _translated(error: Exception) -> WekaBridgeError:
    thrown, lifecycle = backend.throwable(error), java_class("wekabridge.Lifecycle")
    if lifecycle.isOutOfMemory(thrown):
        limit = heap_megabytes()
        more = f"{limit // 512 + 1}g"
        return JavaError(
            f"Java ran out of memory: its heap is limited to {limit:,} MB. Raise the limit before anything "
            f"uses Weka, with wekabridge.configure(heap={more!r}) or the variable {settings.HEAP}={more}."
        )
    return WekaError(lifecycle.trace(thrown) if settings.is_verbose() else thrown.toString())


def _note_foreign_jvm() -> None:
    """A JVM that the user started, and that we have not used yet, dies in a fork like any other."""
    global _owner
    if _owner is None and (backend.is_running() or _start_lock.locked()):
        _owner = os.getppid()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_foreign_jvm)
