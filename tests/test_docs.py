"""The manual's examples and the notebooks run, at a small size."""

import re
import shlex
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from support import ROOT
from tripot.river_rats.rules import RULEBOOK

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "results" / "README.md", *sorted(DOCS.glob("*.md"))]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
TUTORIAL = DOCS / "tutorial.md"
SLOW_PAGES = ("balancing.md", "playtests.md", "strategies.md")
"""Their examples are about audiences and training, which no cheap bot can stand in for."""


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def follow(page, cli, resized):
    """Write the page's files and run its code. Yield each text block, and what was just printed."""
    printed = None
    for language, code in blocks(page):
        if language == "text" and printed is not None:
            yield code, printed
        printed = None
        if file := re.match(r"# (\S+\.\w+)(, continued)?\n", code):
            earlier = Path(file[1]).read_text("utf-8") if file[2] else ""
            Path(file[1]).write_text(earlier + code, "utf-8")
        elif language == "python":
            exec(code, {})
        for line in code.splitlines() if language == "sh" else ():
            line, _, target = shlex.join(shlex.split(line, comments=True)).partition(" '>' ")
            if line.startswith("tripot "):
                status, printed, err = cli(resized(line.removeprefix("tripot ")))
                assert status == 0, f"{line}\n{printed}{err}"
                Path(target or "output").write_text(printed, "utf-8")


def small(line):
    return re.sub(r"--games \S+", "--games 100", line)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.name in SLOW_PAGES))
        for page in PAGES[2:]
        if blocks(page) and page != TUTORIAL
    ],
)
def test_the_examples_run(cli, page):
    list(follow(page, cli, small))


@pytest.mark.slow
def test_the_tutorial_prints_what_it_shows(cli):
    shown = [pair for pair in follow(TUTORIAL, cli, str) if not pair[0].startswith("tripot ")]
    assert shown
    for text, printed in shown:
        assert set(text.splitlines()) - {"..."} <= set(printed.splitlines())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_rules_page_names_every_setting():
    page = (ROOT / "docs" / "river-rats.md").read_text("utf-8")
    for name in RULEBOOK.model.model_fields:
        assert "`" + re.sub("^(diamond|heart|spade)_", "club_", name) in page


@pytest.mark.parametrize("file", NOTEBOOKS, ids=lambda file: file.name)
def test_a_notebook_is_saved_with_its_outputs_and_no_local_path(file):
    cells = [cell for cell in nbformat.read(file, as_version=4).cells if cell.cell_type == "code"]
    outputs = [output for cell in cells for output in cell.outputs]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert any("image/png" in output.get("data", ()) for output in outputs)
    for output in outputs:
        text = output.get("text") or output["data"]["text/plain"]
        assert not re.search(r"(^|\s)(/|[A-Z]:\\)\w+[/\\]", text)


@pytest.mark.parametrize("file", NOTEBOOKS, ids=lambda file: file.name)
def test_the_notebooks_run(file, tmp_path):
    notebook = nbformat.read(file, as_version=4)
    for cell in notebook.cells:
        cell.source = re.sub(r"GAMES = \S+", "GAMES = 100", cell.source)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = {
        kind for c in notebook.cells for out in c.get("outputs", ()) for kind in out.get("data", ())
    }
    assert {"text/html", "image/png"} <= shown
