"""Build the helper jar from jvm/src, the same to the byte every time. With --check, only compare it."""

import io
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from wekabridge.bridge.jvm import HELPER_JAR, weka_jar

SOURCES = Path(__file__).parent / "src"


def build() -> bytes:
    jar = io.BytesIO()
    with tempfile.TemporaryDirectory() as classes, zipfile.ZipFile(jar, "w") as archive:
        options = [
            "--release",
            "11",
            "-g:source,lines",
            "-encoding",
            "UTF-8",
            "-cp",
            weka_jar(),
            "-d",
            classes,
        ]
        subprocess.run(["javac", *options, *sorted(SOURCES.rglob("*.java"))], check=True)
        for path in sorted(Path(classes).rglob("*.class")):
            # A bare ZipInfo has a fixed date and no compression, so neither clock nor zlib shows in the jar.
            archive.writestr(zipfile.ZipInfo(path.relative_to(classes).as_posix()), path.read_bytes())
    return jar.getvalue()


if __name__ == "__main__":
    if "--check" not in sys.argv:
        fresh = HELPER_JAR.with_suffix(".new")
        fresh.write_bytes(build())
        fresh.replace(HELPER_JAR)  # A running JVM keeps reading the jar that it opened.
    elif build() != HELPER_JAR.read_bytes():
        sys.exit(f"{HELPER_JAR.name} differs from its sources. Run python jvm/build.py and commit the jar.")
