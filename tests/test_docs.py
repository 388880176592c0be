"""The manual's examples and the notebooks run, at a small size."""

import re
import shlex
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from support import ROOT
from tripot.river_rats.rules import RULEBOOK

PAGES = [ROOT / "README.md", ROOT / "results" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [p for p in PAGES[2:] if blocks(p)], ids=lambda page: page.name)
def test_the_examples_run(cli, page):
    for language, code in blocks(page):
        if file := re.match(r"# (\S+\.\w+)(, continued)?\n", code):
            earlier = Path(file[1]).read_text("utf-8") if file[2] else ""
            Path(file[1]).write_text(earlier + code, "utf-8")
        elif language == "python":
            exec(code, {})
        for line in code.splitlines() if language == "sh" else ():
            line, _, target = shlex.join(shlex.split(line, comments=True)).partition(" '>' ")
            if line.startswith("tripot "):
                status, out, err = cli(re.sub(r"--games \S+", "--games 100", line)[7:])
                assert status == 0, f"{line}\n{out}{err}"
                Path(target or "output").write_text(out, "utf-8")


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


@pytest.mark.parametrize("file", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda f: f.name)
def test_the_notebooks_run(file, tmp_path):
    notebook = nbformat.read(file, as_version=4)
    for cell in notebook.cells:
        cell.source = re.sub(r"GAMES = \S+", "GAMES = 100", cell.source)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = {
        kind for c in notebook.cells for out in c.get("outputs", ()) for kind in out.get("data", ())
    }
    assert {"text/html", "image/png"} <= shown
