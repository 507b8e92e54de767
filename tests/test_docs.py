"""The manual's examples run, and its links lead somewhere."""

import doctest
import os
import re
import sys
from pathlib import Path

import pytest
from support import output, python, run

import pyaclmoa as acl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    for page in PAGES:
        if blocks := re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            yield pytest.param("\n".join(blocks), id=page.name)


@pytest.mark.parametrize("code", list(examples("python")))
def test_python_examples_run(code, tmp_path):
    output(python(code, cwd=tmp_path, env={"MPLBACKEND": "Agg"}))


@pytest.mark.parametrize("script", list(examples("sh")))
def test_shell_examples_run(script, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    output(run("bash", "-ec", script, cwd=tmp_path, env={"PATH": path}))


@pytest.mark.parametrize("name", acl.__all__)
def test_each_public_name_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tests = doctest.DocTestFinder().find(getattr(acl, name))
    results = [doctest.DocTestRunner().run(test) for test in tests]
    assert sum(result.attempted for result in results) > 0
    assert not any(result.failed for result in results)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
