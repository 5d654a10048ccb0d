"""Starting the JVM (lazily, once, silently and offline), and the rules for calling into it."""

import atexit
import functools
import os
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from wekabridge.bridge import backend, calls, locate, packages, settings
from wekabridge.bridge.backend import HELPER_JAR, java_class
from wekabridge.bridge.settings import weka_jar
from wekabridge.errors import JavaError, WekaError

__all__ = [
    "HELPER_JAR", "class_path", "filling", "heap_megabytes", "java_call", "java_executable", "java_options",
    "start", "start_soon", "versions", "weka_jar",
]  # fmt: skip

P = ParamSpec("P")
T = TypeVar("T")

_AS_A_GUEST = (
    "-Djava.awt.headless=true",
    "-Xrs",  # Ctrl-C and the other signals are Python's.
    "-Xss16m",  # Java fences Python's main stack at this depth. LAPACK would crash at the default.
)

# What to add to those of Weka's messages that give no remedy.
_REMEDIES = {
    "Attribute names are not unique": (
        "A filter has made a column with the name of another, as StringToWordVector does when a text holds the "
        "class's name. Rename that column, or give the words a prefix: StringToWordVector -P word_"
    ),
    "Model selection method not implemented": (
        "Reduced-error pruning (-R) fails in Weka 3.9.7 itself. Leave it out, or use the weka.jar of 3.9.6."
    ),
}

_start_lock = threading.Lock()
_owner: int | None = None  # The process in which the JVM became ready.


class _HeapFull(BaseException):
    """Java ran out of memory. The outermost bridge function lets go of its objects, and raises our error."""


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
    native_access = ["--enable-native-access=ALL-UNNAMED"] if locate.find_java().version >= 22 else []
    return [
        *settings.memory_options(), "-XX:-UsePerfData", "-Xlog:disable",
        "--add-opens=java.base/java.lang=ALL-UNNAMED", *native_access,
        *(f"-D{name}={value}" for name, value in properties.items()), *settings.extra_options(),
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

        try:
            result = calls.interruptibly(run)
        except _HeapFull as error:
            if calls.is_inner():
                raise
            # Whatever filled the heap would live as long as the error's frames, which a notebook keeps.
            traceback.clear_frames(error.__traceback__)
        else:
            backend.attach()
            return result
        backend.attach()
        args, kwargs = (), {}  # type: ignore[assignment]
        raise _out_of_memory()

    return call


def filling(target: Any, method: str, *arguments: Any) -> Any:
    """Within a `java_call`, call a method that may fill the heap, and that takes no numbers and returns no text.

    `target` is a Java object, or the name of a class for a static method.
    """
    answer = java_class("wekabridge.Heap").call(target, method, backend.objects(arguments))
    if isinstance(answer, str):
        raise _HeapFull
    return answer


def start_soon() -> None:
    """Begin to start the JVM on another thread, so that it is ready once Python has done its imports."""

    def prepare() -> None:
        with suppress(Exception):  # The first call that needs the JVM meets the same error, and raises it.
            calls.interruptibly(lambda: _make_ready(warm=True))

    if _owner is None:
        threading.Thread(target=prepare, name="wekabridge-start").start()


@java_call
def start() -> None:
    """Start the JVM now, if it isn't running."""


@java_call
def heap_megabytes() -> int:
    return _heap_limit()


@java_call
def versions() -> dict[str, str]:
    """The versions of Weka and Java that are running, and the bridge to them."""
    return {
        "weka": str(java_class("weka.core.Version")().toString()),
        "java": str(java_class("java.lang.System").getProperty("java.version")),
        "bridge": backend.NAME,
    }


def _make_ready(warm: bool = False) -> None:
    global _owner
    if _owner not in (None, os.getpid()):
        raise JavaError(
            "This process was forked from one that runs the JVM, which does not survive a fork. Start "
            'workers with spawn: multiprocessing.get_context("spawn"), or joblib\'s default backend.'
        )
    if _owner is None:
        with _start_lock:
            if _owner is None:
                _adopt() if backend.is_running() else _launch()
                if warm:  # Under the lock, since Weka's classes might deadlock if two threads set them up.
                    java_class("wekabridge.Lifecycle").warmUp()
                _heap_limit()
                _owner = os.getpid()
    elif not backend.is_running():
        raise JavaError("The JVM was stopped, and it can't restart. Restart Python, and leave out jvm.stop().")


def _adopt() -> None:
    backend.adopt()
    if not backend.to_list(java_class("wekabridge.Schemes").classNames("wekabridge.TanhKernel")):
        java_class("wekabridge.Lifecycle").addPackage(str(packages.as_package(HELPER_JAR)))


def _launch() -> None:
    # This JVM goes over to UTC only once it has noted the machine's zone.
    options = [option for option in java_options() if option != "-Duser.timezone=UTC"]
    java, jars = locate.find_java(), class_path()
    if os.getenv(settings.HEAP) or settings.users_options():
        locate.examine(java.executable, *options)  # A JVM that can't meet them would end this whole process.
    try:
        backend.start(java.home, jars, [*_AS_A_GUEST, *options])
    except (OSError, RuntimeError) as error:
        raise JavaError(f"The JVM in {java.home} did not start: {error}") from None
    atexit.register(calls.retire_idle_threads)
    java_class("wekabridge.Prints").divert(settings.is_verbose())
    java_class("wekabridge.Dates").useUtc()
    if packages.installed():
        java_class("weka.core.WekaPackageManager").loadPackages(False, False, False)
    if wrapper := sys.modules.get("weka.core.jvm"):
        vars(wrapper).update(started=True, with_package_support=True)


@functools.cache
def _heap_limit() -> int:
    """In megabytes. It is asked for at the start, since a full heap may leave no room for the question."""
    return int(java_class("wekabridge.Heap").limit()) >> 20


def _out_of_memory() -> JavaError:
    more = f"{_heap_limit() // 512 + 1}g"
    return JavaError(
        f"Java ran out of memory: its heap is limited to {_heap_limit():,} MB. Raise the limit before anything "
        f"uses Weka, with wekabridge.configure(heap={more!r}) or the variable {settings.HEAP}={more}."
    )


def _translated(error: Exception) -> BaseException:
    thrown = backend.throwable(error)
    if java_class("wekabridge.Heap").isExhausted(thrown):
        return _HeapFull()
    message = java_class("wekabridge.Lifecycle").trace(thrown) if settings.is_verbose() else thrown.toString()
    return WekaError("\n".join([message, *(remedy for sign, remedy in _REMEDIES.items() if sign in message)]))


def _note_foreign_jvm() -> None:
    """A JVM that the user started, and that we have not used yet, dies in a fork like any other."""
    global _owner
    if _owner is None and (backend.is_running() or _start_lock.locked()):
        _owner = os.getppid()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_foreign_jvm)
