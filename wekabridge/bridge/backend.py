"""The one module that knows which Python-to-Java bridge is in use.

It is the one that the installed python-weka-wrapper3 runs on: JPype since 0.3, javabridge before.
"""

import atexit
import functools
import gc
import importlib.metadata
import os
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

HELPER_JAR = Path(__file__).with_name("wekabridge.jar")


class _Attachment:
    """Lives in a thread's local storage, and so detaches that thread from the JVM as it ends."""

    def __init__(self) -> None:
        self._owner = os.getpid(), threading.get_ident()

    def __del__(self) -> None:
        # A fork or Python's shutdown clears this storage too, but from another thread.
        if not sys.is_finalizing() and self._owner == (os.getpid(), threading.get_ident()) and is_running():
            detach()


class _JPype:
    name = "JPype"

    def __init__(self) -> None:
        import jpype
        import jpype.config

        self._jpype = jpype
        self._attached = threading.local()
        self.exception: type[Exception] = jpype.JException
        self.java_class = jpype.JClass

    @functools.cached_property
    def _thread(self) -> Any:
        """Kept because looking a class up calls Java, which a forked child that forks again must not do."""
        return self.java_class("java.lang.Thread")

    def is_running(self) -> bool:
        return bool(self._jpype.isJVMStarted())

    def start(self, java_home: Path, class_path: list[str], options: list[str]) -> None:
        names = ("libjvm.so", "libjvm.dylib", "jvm.dll")
        libraries = [path for kind in ("server", "*") for name in names for path in java_home.glob(f"*/{kind}/{name}")]
        if not libraries:
            raise OSError("it has no JVM library. Install another Java, or run: pip install 'wekabridge[jre]'")
        self._jpype.startJVM(
            *options, jvmpath=str(libraries[0]), classpath=class_path, convertStrings=True, interrupt=False
        )
        self.detach()  # Its next call attaches this thread again, as a daemon.
        atexit.register(self._before_exit, os.getpid())

    def _before_exit(self, owner: int) -> None:
        # JPype's orderly shutdown would hang after a fork, or wait for the threads of an abandoned fit.
        usable = os.getpid() == owner and self.is_running()
        self._jpype.config.onexit = usable and self.java_class("wekabridge.Lifecycle").canEnd()

    def adopt(self) -> None:
        self._jpype.addClassPath(HELPER_JAR)

    def attach(self) -> None:
        """JPype frees a Java object only if the thread that drops it is attached, and else leaks it."""
        if not hasattr(self._attached, "until_exit"):
            self._thread.attachAsDaemon()
            self._attached.until_exit = _Attachment()

    def detach(self) -> None:
        self._thread.detach()

    def step_out(self, undo: ExitStack) -> None:
        # With this callback, JPype has Java collect garbage whenever Python does and memory has grown.
        for callback in [entry for entry in gc.callbacks if getattr(entry, "__module__", "") == "_jpype"]:
            gc.callbacks.remove(callback)
            undo.callback(gc.callbacks.append, callback)
        if self._thread.isAttached():
            self._thread.detach()
            undo.callback(self._thread.attachAsDaemon)

    def is_instance(self, value: Any, class_name: str) -> bool:
        return isinstance(value, self.java_class(class_name))

    def array(self, kind: str, values: NDArray[Any]) -> Any:
        return self._jpype.JArray(getattr(self._jpype, f"J{kind.title()}"))(values)

    def strings(self, values: list[str]) -> Any:
        return self._jpype.JArray(self._jpype.JString)(values)

    def objects(self, values: Sequence[Any]) -> Any:
        return self._jpype.JArray(self._jpype.JObject)(values)

    def to_numpy(self, array: Any) -> NDArray[Any]:
        return np.array(array)

    def to_list(self, array: Any) -> list[Any]:
        return list(array)

    def wrap(self, native: Any) -> Any:
        return native

    unwrap = throwable = wrap


class _Thrown(Exception):
    """A Java exception on javabridge."""

    def __str__(self) -> str:
        return str(self.args[0].toString())


class _Proxy:
    """A Java object on javabridge, or a class if `native` is its name. Reflection finds its methods."""

    def __init__(self, native: Any, type_name: str = "") -> None:
        self.native, self.type_name = native, type_name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return functools.partial(_bridge.call, self.native, name)

    def __call__(self, *arguments: Any) -> Any:
        return self.new(*arguments)


class _Javabridge:
    name = "javabridge"
    exception = _Thrown
    java_class = _Proxy

    @functools.cached_property
    def _library(self) -> Any:
        import javabridge  # Only now, since importing it loads the JVM that JAVA_HOME names.

        # Python blanks listed modules on exit, and Java objects freed after that would each print an error.
        for name in ("_javabridge", "javabridge._javabridge"):
            atexit.register(sys.modules.pop, name, None)
        return javabridge

    @property
    def _env(self) -> Any:
        return self._library.get_env() or self._library.attach()

    def is_running(self) -> bool:
        return "javabridge" in sys.modules and bool(self._library._javabridge.get_vm().is_active())

    def start(self, java_home: Path, class_path: list[str], options: list[str]) -> None:
        os.environ["JAVA_HOME"] = str(java_home)
        self._library.start_vm(options, [*class_path, *self._library.JARS], run_headless=True)

    def adopt(self) -> None:
        self._library.attach()
        loader = self._library.static_call("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
        self._library.call(loader, "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V", str(HELPER_JAR))
        self._library.detach()

    def attach(self) -> None:
        """javabridge frees Java objects on any thread."""

    def detach(self) -> None:
        self._library.detach()

    def step_out(self, undo: ExitStack) -> None:
        for _ in range(self._library._javabridge.get_thread_local("attach_count", 0)):
            self._library.detach()
            undo.callback(self._library.attach)

    def call(self, target: Any, name: str, *arguments: Any) -> Any:
        signature = "(Ljava/lang/Object;Ljava/lang/String;[Ljava/lang/Object;)"
        boxed = self._objects("java/lang/Object", arguments)
        return self._answer("call", signature, self._box(target), self._box(name), boxed)

    def is_instance(self, value: Any, class_name: str) -> bool:
        return bool(self.call("wekabridge.Reflection", "isInstance", value, class_name))

    def array(self, kind: str, values: NDArray[Any]) -> Any:
        native = getattr(self._env, f"make_{kind}_array")(np.array(values, "u1" if kind == "byte" else None))
        return self.wrap(native)

    def strings(self, values: list[str]) -> Any:
        return _Proxy(self._objects("java/lang/String", values))

    def objects(self, values: Sequence[Any]) -> Any:
        return _Proxy(self._objects("java/lang/Object", values))

    def to_numpy(self, array: Any) -> NDArray[Any]:
        kind = {"[B": "byte", "[D": "double", "[I": "int", "[J": "long", "[Z": "boolean"}[array.type_name]
        values: NDArray[Any] = getattr(self._env, f"get_{kind}_array_elements")(array.native)
        return values

    def to_list(self, array: Any) -> list[Any]:
        return list(map(self.wrap, self._env.get_object_array_elements(array.native)))

    def wrap(self, native: Any) -> Any:
        return self._answer("describe", "(Ljava/lang/Object;)", native)

    def unwrap(self, value: Any) -> Any:
        self._library.attach()  # python-weka-wrapper3 goes on to use the object in this thread.
        return value.native

    def throwable(self, error: Exception) -> Any:
        return error.args[0]

    @functools.cached_property
    def _reflection(self) -> Any:
        return self._library.make_instance("wekabridge/Reflection", "()V")

    def _answer(self, method: str, signature: str, *arguments: Any) -> Any:
        env = self._env
        pair = self._library.call(self._reflection, method, signature + "[Ljava/lang/Object;", *arguments)
        word, value = env.get_object_array_elements(pair)
        match kind := env.get_string_utf(word):
            case "thrown":
                raise _Thrown(_Proxy(value))
            case "text":
                return env.get_byte_array_elements(value).tobytes().decode()
            case "whole" | "real":
                return (int if kind == "whole" else float)(env.get_string_utf(value))
            case "null" | "true" | "false":
                return None if kind == "null" else kind == "true"
        return _Proxy(value, kind)

    def _objects(self, class_name: str, values: Sequence[Any]) -> Any:
        env = self._env
        array = env.make_object_array(len(values), env.find_class(class_name))
        for position, value in enumerate(values):
            env.set_object_array_element(array, position, self._box(value))
        return array

    def _box(self, value: Any) -> Any:
        if value is None or isinstance(value, _Proxy | self._library.JB_Object):
            return getattr(value, "native", value)
        if isinstance(value, str):
            return self._env.new_string(str(value))
        value = np.asarray(value).item()
        box, letter = {bool: ("Boolean", "Z"), float: ("Double", "D"), int: ("Integer", "I")}[type(value)]
        if letter == "I" and not -(2**31) <= value < 2**31:
            box, letter = "Long", "J"
        return self._library.make_instance(f"java/lang/{box}", f"({letter})V", value)


_bridge: Any = _Javabridge() if importlib.metadata.version("python-weka-wrapper3").startswith("0.2.") else _JPype()

NAME: str = _bridge.name
JavaException: type[Exception] = _bridge.exception
_forking = threading.local()


def _before_fork() -> None:
    """A child has none of the JVM's threads, so even freeing a Java object there could wait for them forever."""
    _forking.undo = ExitStack()
    if is_running():
        _bridge.step_out(_forking.undo)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=lambda: _forking.undo.close())


def is_running() -> bool:
    return bool(_bridge.is_running())


def start(java_home: Path, class_path: Sequence[Path], options: Sequence[str]) -> None:
    _bridge.start(java_home, list(map(str, class_path)), list(options))


def adopt() -> None:
    """Add the helper jar to a JVM that someone else started."""
    _bridge.adopt()


def attach() -> None:
    """Let the calling thread hold Java objects."""
    _bridge.attach()


def detach() -> None:
    """Let go of the JVM in a thread that is about to end."""
    _bridge.detach()


def java_class(name: str) -> Any:
    """A class to call: as a constructor, or for its static methods."""
    return _bridge.java_class(name)


def is_instance(value: Any, class_name: str) -> bool:
    return bool(_bridge.is_instance(value, class_name))


def throwable(error: Exception) -> Any:
    """The java.lang.Throwable behind a JavaException."""
    return _bridge.throwable(error)


def wrap(jobject: Any) -> Any:
    """One of python-weka-wrapper3's Java objects, as the bridge functions take it."""
    return _bridge.wrap(jobject)


def unwrap(value: Any) -> Any:
    """A Java object as python-weka-wrapper3 takes it."""
    return _bridge.unwrap(value)


def doubles(values: NDArray[Any]) -> Any:
    """A double[] of the values, row after row."""
    return _bridge.array("double", np.ascontiguousarray(values, dtype=np.float64).ravel())


def ints(values: NDArray[Any]) -> Any:
    return _bridge.array("int", np.ascontiguousarray(values, dtype=np.int32).ravel())


def byte_array(content: bytes) -> Any:
    return _bridge.array("byte", np.frombuffer(content, dtype=np.int8))


def strings(values: Iterable[str]) -> Any:
    return _bridge.strings(list(values))


def objects(values: Iterable[Any]) -> Any:
    return _bridge.objects(list(values))


def to_numpy(array: Any) -> NDArray[Any]:
    """A copy of a one-dimensional Java array of numbers."""
    values: NDArray[Any] = _bridge.to_numpy(array)
    return values


def to_bytes(array: Any) -> bytes:
    return to_numpy(array).tobytes()


def to_list(array: Any) -> list[Any]:
    """The items of a Java array of objects or strings."""
    return list(_bridge.to_list(array))
