"""What bridge code may rely on, whichever bridge it runs on."""

from concurrent.futures import CancelledError, ThreadPoolExecutor

import numpy as np
import pytest

import wekabridge as wb
from wekabridge.bridge import backend, packages
from wekabridge.bridge.backend import java_class
from wekabridge.bridge.calls import CancelScope
from wekabridge.bridge.jvm import java_call, start


@java_call
def test_values_cross_unchanged():
    numbers, texts = np.array([5e-324, -0.0, np.inf, 0.1]), ["", "a\0b", "粘土🌱", "\ufeffx"]
    assert backend.to_numpy(backend.doubles(numbers)).tobytes() == numbers.tobytes()
    assert backend.to_numpy(backend.ints(np.array([-1, 2]))).tolist() == [-1, 2]
    assert backend.to_numpy(backend.doubles(np.empty(0))).size == 0
    assert backend.to_list(backend.strings(texts)) == texts
    assert backend.to_bytes(backend.byte_array(b"\0\xff")) == b"\0\xff"
    assert backend.to_bytes(backend.byte_array(b"")) == b""


@java_call
def test_overloads_and_hidden_classes_resolve():
    assert java_class("java.lang.Long").sum(2**40, 1) == 2**40 + 1
    assert java_class("java.lang.Math").abs(-0.1) == 0.1
    iterator = java_class("java.util.Collections").singletonList("only").iterator()
    assert (iterator.hasNext(), iterator.next()) == (True, "only")
    assert backend.is_instance(iterator, "java.util.Iterator")
    assert not backend.is_instance(iterator, "java.util.List")


def test_a_java_exception_becomes_ours():
    with pytest.raises(wb.WekaError, match=r"NumberFormatException.*twelve"):
        java_call(lambda: java_class("java.lang.Integer").parseInt("twelve"))()


def test_a_cancelled_scope_ends_calls_under_way_and_later_ones():
    scope = CancelScope()
    latch = java_call(lambda: java_class("java.util.concurrent.Semaphore")(0))()
    with ThreadPoolExecutor(1, initializer=scope.enter) as pool:
        waiting, queued = pool.submit(java_call(lambda: latch.acquire())), pool.submit(start)
        while not java_call(lambda: latch.hasQueuedThreads())():
            pass
        scope.cancel()
        assert isinstance(waiting.exception(), CancelledError)
        assert isinstance(queued.exception(), CancelledError)


def test_a_missing_class_names_its_package():
    assert packages.package_of("ChiSquaredAttributeEval") == "chiSquaredAttributeEval"
    assert packages.package_of("NoSuchScheme") is None
