"""Weka as a program of its own, with no bridge: its command line, and the Explorer."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from wekabridge.bridge import jvm, schemes, settings
from wekabridge.bridge.options import CommandLine
from wekabridge.errors import JavaError, WekaError


def portable_command(scheme: str, options: Sequence[str]) -> list[str]:
    """The command that evaluates a classifier, for someone else's machine: it names the jars without paths."""
    return ["java", "-cp", ":".join(Path(jar).name for jar in _jars(scheme)), *_arguments(scheme, options)]


def plain_output(scheme: str, folder: Path, options: Sequence[str]) -> str:
    """The figures that Weka's command line prints for the test rows, given files in `folder`."""
    class_path = os.pathsep.join(map(str, _jars(scheme)))
    java = [
        str(jvm.java_executable()),
        *jvm.java_options(),
        "-Djava.awt.headless=true",
        "-Dstdout.encoding=UTF-8",
        "-cp",
        class_path,
    ]
    done = subprocess.run(
        [*java, *_arguments(scheme, [*options, "-v", "-o"])],
        cwd=folder, capture_output=True, encoding="utf-8", errors="replace",
    )  # fmt: skip
    if "=== Confusion Matrix ===" not in done.stdout:
        lines = [line.strip() for line in (done.stderr + done.stdout).splitlines() if line.strip()]
        raise WekaError(f"plain Weka failed: {lines[0] if lines else f'exit code {done.returncode}'}")
    return done.stdout


def _jars(scheme: str) -> list[Path]:
    """Our jar is on the class path only if the scheme needs it."""
    return [jvm.weka_jar(), *([jvm.HELPER_JAR] if "wekabridge." in scheme else []), *settings.extra_jars()]


def _arguments(scheme: str, options: Sequence[str]) -> list[str]:
    # Checking the scheme also refuses evaluation options hidden in it, some of which would write files.
    line = CommandLine.parse(schemes.canonical(scheme, "classifier"))
    # weka.Run also loads installed packages, and the linear algebra that is packed inside weka.jar.
    return ["weka.Run", "-no-scan", line.name, *options, *line.words]


def open_explorer(file: Path | None) -> None:
    """Show the Explorer, with the file loaded, until its window is closed."""
    # It gets the user's own Weka home, for their settings. It stays offline, as it has no package manager.
    options = [option for option in jvm.java_options() if not option.startswith("-DWEKA_HOME=")]
    class_path = os.pathsep.join(map(str, jvm.class_path()))
    arguments = ["-cp", class_path, "weka.gui.explorer.Explorer", *([str(file.resolve())] if file else [])]
    done = subprocess.run(
        [jvm.java_executable(), *options, *arguments], capture_output=True, text=True, errors="replace"
    )
    # Weka prints a failure to open its window, and then exits as if all were well.
    failure = re.search(r"HeadlessException|AWTError|UnsatisfiedLinkError.*awt", done.stderr + done.stdout)
    if failure:
        raise JavaError(f"The Explorer needs a display, and a Java that isn't headless ({failure[0]}).")
    if done.returncode:
        raise JavaError(f"The Explorer ended with exit code {done.returncode}. {done.stderr.strip()[-500:]}")
