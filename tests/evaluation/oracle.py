"""Plain Weka in a process of its own, which is what our figures must equal."""

import re
import subprocess

from wekabridge.bridge.jvm import java_executable, java_options, weka_jar


def weka(*arguments):
    command = [java_executable(), *java_options(), "-XX:TieredStopAtLevel=1", "-cp", weka_jar(), *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", check=True).stdout


def figure_lines(text):
    """An evaluation's lines from the first figure on."""
    start = re.search("^(Correctly Classified|Correlation coefficient)", text, re.MULTILINE)
    assert start, text
    return [line.rstrip() for line in text[start.start() :].splitlines() if line.strip()]
