"""The JVM, on other machines and under other settings."""

# ruff: noqa: F811

import subprocess
import sys
import zipfile

import pytest

import wekabridge as wb
from tests.bridge.processes import launch, run  # noqa: F401
from wekabridge.bridge import backend, jvm, locate, settings

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX process groups and shell scripts")


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "rows"), [("J48", 150_000), ('SMO -K "RBFKernel -C 0"', 5_000)])
def test_a_full_heap_is_our_error_and_is_emptied(scheme, rows, run):
    script = f"""
        import numpy as np
        wb.configure(heap="48m")
        X = np.random.default_rng(0).random(({rows}, 60))
        y = X[:, 0] > 0.5
        try:
            wb.WekaClassifier({scheme!r}).fit(X, y)
        except wb.JavaError as error:
            kept = error
        print(kept, wb.WekaClassifier("J48").fit(X[:5000], y[:5000]).score(X[:99], y[:99]))
    """
    printed = run(script)
    assert "heap is limited" in printed
    assert printed.endswith("1.0")


def test_the_users_collector_and_share_of_memory_win(launch):
    script = "jvm.start(); print(*jvm.java_options())"
    process = launch(script, JAVA_TOOL_OPTIONS="-XX:+UseSerialGC -XX:MaxRAMPercentage=10")
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    assert "UseParallelGC" not in out
    assert "MaxRAMPercentage=60" not in out


def test_java_options_keep_their_backslashes(monkeypatch):
    monkeypatch.setenv(settings.JAVA_OPTIONS, r'-Da=C:\Users\me "-Db=C:\Program Files\x"')
    assert settings.extra_options() == [r"-Da=C:\Users\me", r"-Db=C:\Program Files\x"]


def test_java_may_answer_in_a_code_page(tmp_path, monkeypatch):
    java = tmp_path / "java"
    java.write_bytes(b"#!/bin/sh\necho 'java.home = /jdk\njava.specification.version = 21\nuser.name = Jos\xe9'\n")
    java.chmod(0o755)
    monkeypatch.setattr("os.fsdecode", lambda name: name.decode() if isinstance(name, bytes) else str(name))  # Windows'
    assert locate.examine(java).version == 21


@pytest.mark.skipif(backend.NAME != "JPype", reason="javabridge finds the library itself")
def test_a_java_without_a_jvm_library_is_our_error(run, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/java").write_text(f"#!/bin/sh\necho 'java.home = {tmp_path}\njava.specification.version = 21'\n")
    (tmp_path / "bin/java").chmod(0o755)
    script = """
        try:
            jvm.start()
        except wb.JavaError as error:
            print(error)
    """
    assert "no JVM library" in run(script, JAVA_HOME=tmp_path)


@pytest.mark.slow
def test_our_kernel_works_in_a_jvm_that_the_user_started(launch):
    script = """
        import logging, pickle, weka.core.jvm
        weka.core.jvm.start(logging_level=logging.ERROR)
        wb.SMO(kernel="tanh", balanced=True).fit([[1], [2], [8], [9]], list("aabb")).save("svm.model")
        print(*pickle.loads(pickle.dumps(wb.load_model("svm.model"))).predict([[0], [10]]))
        print(wb.WekaClassifier("SMO -K TanhKernel").to_scheme().count("wekabridge.TanhKernel"))
        weka.core.jvm.stop()
    """
    out, err = launch(script, WEKA_HOME="wekafiles").communicate(timeout=120)
    assert out.split()[-3:] == ["a", "b", "1"], err


@pytest.mark.slow
def test_a_package_may_have_libraries_and_depend_on_another(run, tmp_path):
    javac = jvm.java_executable().with_name("javac")
    if not javac.exists():
        pytest.skip("needs a JDK")
    sources = {
        "base/lib/part.jar": ("org/sample/Part", "implements java.io.Serializable {}"),
        "base/base.jar": ("weka/classifiers/rules/Base", "extends ZeroR { Object part = new org.sample.Part(); }"),
        "top/top.jar": ("weka/classifiers/rules/Top", "extends Base {}"),
    }  # fmt: skip
    for name, body in sources.values():
        package, _, short = name.replace("/", ".").rpartition(".")
        (tmp_path / f"{short}.java").write_text(f"package {package}; public class {short} {body}")
    subprocess.run([javac, "-cp", jvm.weka_jar(), "-d", tmp_path / "classes", *tmp_path.glob("*.java")], check=True)
    home = tmp_path / "wekafiles"
    for jar, (name, _) in sources.items():
        (home / "packages" / jar).parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(home / "packages" / jar, "w") as archive:
            archive.write(tmp_path / "classes" / f"{name}.class", f"{name}.class")
    for name, depends in [("base", ""), ("top", ", base (>=1.0.0)")]:
        description = f"PackageName={name}\nVersion=1.0.0\nDepends=weka (>=3.8.0){depends}\n"
        (home / "packages" / name / "Description.props").write_text(description)
        (cached := home / "repCache" / name).mkdir(parents=True)
        for file, text in [("Latest.props", description), ("1.0.0.props", description), ("versions.txt", "1.0.0\n")]:
            (cached / file).write_text(text)
    (home / "repCache/packageListWithVersion.txt").write_text("base:1.0.0\ntop:1.0.0\n")
    script = """
        for name in ("Base", "Top"):
            wb.WekaClassifier(name).fit([[1], [2], [3]], list("abb")).save("packaged.model")
            print(*wb.load_model("packaged.model").predict([[1]]))
    """
    assert run(script, WEKA_HOME=home).split() == ["b", "b"]


def test_a_word_that_is_the_name_of_the_class_gets_a_remedy(cases):
    data = wb.read(cases / "stwv-class-word.csv")
    scheme = 'FilteredClassifier -F "StringToWordVector {}" -W NaiveBayes'
    with pytest.raises(wb.WekaError, match="-P word_"):
        wb.WekaClassifier(scheme.format("")).fit(data.X, data.y)
    assert wb.WekaClassifier(scheme.format("-P word_")).fit(data.X, data.y).score(data.X, data.y) > 0.5
