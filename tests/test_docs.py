"""Runs each page's ```python blocks, and the `$ wekabridge` lines of its ```console blocks, in order."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name(page):
    return page.relative_to(ROOT).as_posix()


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=name)
def test_the_examples_run(page, cli, samples, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path / "arff")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for language, block in BLOCK.findall(text_of(page)):
        if language == "python":
            exec(compile(block, name(page), "exec"), namespace)
            continue
        for command in re.findall(r"^\$ wekabridge (.*)", block.replace("\\\n", " "), re.MULTILINE):
            done = cli(*shlex.split(command, comments=True))
            assert done.returncode == 0, f"{command}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    pages = [name(page) for page in PAGES[1:] if page.parent.name != "api"]  # Those only the site can show.
    assert [page for page in pages if f"({page})" not in text_of(PAGES[0])] == []
