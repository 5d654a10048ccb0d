"""The API reference has every public name, and the manual builds into a site that fetches nothing."""

import inspect
import re
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import pytest

import wekabridge as wb

ROOT = Path(__file__).parents[1]
ENTRY = re.compile(r"^::: wekabridge\.(\S+)", re.MULTILINE)
LISTED = [name for page in sorted(ROOT.glob("docs/api/*.md")) for name in ENTRY.findall(page.read_text("utf-8"))]
UNDERSTOOD = {"self", "X", "y", "sample_weight"}  # As everywhere in scikit-learn.
# Users are given these, and never call their constructors.
MADE_FOR_THE_USER = {
    "Result",
    "ExperimentResult",
    "Replay",
    "Run",
    "Study",
    "SearchResult",
    "RankingTask",
    "SelectionTask",
}
FETCHED = re.compile(r"""(?:\bsrc=|<link [^>]*href=|url\(|@import )["']?(?:https?:)?//[^"')]+""")


def test_the_reference_has_every_public_name():
    listed = [attrgetter(name)(wb) for name in LISTED]
    public = {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in (wb, wb.datasets, wb.preprocessing, wb.report, wb.search)
        for name in dir(module)
        if not name.startswith("_")
    }
    defined = {name: it for name, it in public.items() if inspect.isfunction(it) or inspect.isclass(it)}
    assert [name for name, it in defined.items() if it not in listed] == []


def described(function):
    """The words of a docstring that name parameters: in backquotes, or as headings under Parameters."""
    text = inspect.getdoc(function) or ""
    section = re.search(r"^Parameters\n-+\n(.*?)(?=^\w+\n-+$|\Z)", text, re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^\S[^:\n]*", section[1], re.MULTILINE) if section else []
    return set(re.findall(r"\w+", " ".join([*headings, *re.findall(r"`+[^`]+`+", text)])))


def public_calls(name):
    """A function; or a class, and the public methods that we wrote for it."""
    thing = attrgetter(name)(wb)
    if not (inspect.isclass(thing) and (issubclass(thing, Exception) or thing.__name__ in MADE_FOR_THE_USER)):
        yield name, thing
    for method, function in inspect.getmembers(thing, callable) if inspect.isclass(thing) else ():
        is_ours = inspect.isroutine(function) and str(getattr(function, "__module__", "")).startswith("wekabridge")
        if is_ours and not method.startswith("_"):
            yield function.__qualname__, function


def test_every_public_parameter_is_described():
    missing = {
        title: names
        for name in LISTED
        for title, call in public_calls(name)
        if (names := sorted(inspect.signature(call).parameters.keys() - described(call) - UNDERSTOOD))
    }
    assert missing == {}


@pytest.mark.slow
def test_the_site_builds_and_fetches_nothing(tmp_path):
    pytest.importorskip("mkdocstrings", reason="needs the docs extra")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr

    reference = "".join(page.read_text("utf-8") for page in tmp_path.glob("api/*.html"))
    assert [name for name in LISTED if f'id="wekabridge.{name}"' not in reference] == []
    assert not re.search(r"<blockquote>\s*<blockquote>", reference), "An example was taken for a quotation."
    files = [*tmp_path.rglob("*.html"), *tmp_path.rglob("*.css")]
    assert [address for file in files for address in FETCHED.findall(file.read_text("utf-8"))] == []
    assert "<code>data, test</code>" in reference, "Parameters that share a description were taken apart."
