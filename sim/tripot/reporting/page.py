"""The report: one HTML page that needs no other file."""

import base64
import io
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from tripot.config.errors import InputError
from tripot.config.files import check_writable, write_file
from tripot.config.shell import shell_line
from tripot.game.findings import Findings
from tripot.reporting.folder import read_folder
from tripot.reporting.sentences import sentences_of
from tripot.reporting.text import sheets_of, title_of
from tripot.studies.results import StudyResult
from tripot.version import __version__

MAX_TABLE_LINES = 500
_DOTS_AN_INCH = 160


@cache
def _templates() -> Environment:
    loader = PackageLoader("tripot.reporting")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def to_html(findings: Findings) -> str:
    """The table alone, for Jupyter."""
    tables: Any = _templates().get_template("tables.html").module
    if findings.story is not None:
        return str(tables.story(findings.story))
    return str(
        tables.result(title_of(findings), sheets_of(findings), findings.notes, MAX_TABLE_LINES)
    )


def _pictures(findings: Findings, stem: Path) -> list[dict[str, str]]:
    """Each figure, for the page. It is saved as PNG and SVG too."""
    import matplotlib as mpl

    from tripot.reporting.drawing import STYLE
    from tripot.reporting.figures import charts_of

    pictures = []
    # A name in a script that the font lacks still shows in the tables.
    with mpl.rc_context(STYLE), warnings.catch_warnings(action="ignore", category=UserWarning):
        for chart in charts_of(findings):
            png, svg = io.BytesIO(), io.BytesIO()
            chart.figure.savefig(png, format="png", dpi=_DOTS_AN_INCH, metadata={"Software": None})
            chart.figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
            for suffix, image in (("png", png), ("svg", svg)):
                write_file(stem.with_name(f"{stem.name}-{chart.name}.{suffix}"), image.getvalue())
            pictures.append(
                {"title": chart.title, "png": base64.b64encode(png.getvalue()).decode()}
            )
    return pictures


def _part(folder: str, findings: StudyResult, stem: Path) -> dict[str, Any]:
    return {
        "folder": folder,
        "result": findings,
        "title": title_of(findings),
        "sentences": sentences_of(findings),
        "sheets": sheets_of(findings),
        "pictures": _pictures(findings, stem),
    }


def write_report(folders: Sequence[str | Path], out: str | Path | None, title: str | None) -> Path:
    """Studies with one name in several folders stand side by side."""
    if not folders:
        raise InputError("name at least one result folder")
    read = [read_folder(folder) for folder in folders]
    names = [Path(folder).expanduser().resolve().name for folder in folders]
    if len(set(names)) < len(names):
        names = [f"{number}-{name}" for number, name in enumerate(names, 1)]
    page = Path(out or Path(folders[0]) / "report.html").expanduser()
    check_writable(page)
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the report is a web page, so {page.name} must end in .html")
    figures = page.with_name(f"{page.stem}-figures")
    figures.mkdir(exist_ok=True)
    sections: dict[str, list[dict[str, Any]]] = {}
    for path, folder, studies in zip(folders, names, read, strict=True):
        shown = folder if len(folders) > 1 else ""
        for name, findings in studies.items():
            stem = figures / "-".join(filter(None, [shown, name]))
            command = f"{findings.command} {shell_line(['--out', path, '--name', name])}"
            sections.setdefault(name, []).append(
                _part(shown, findings, stem) | {"command": command}
            )
    flags = [*(["--out", out] if out else []), *(["--title", title] if title else [])]
    games = {result.wording.title for studies in read for result in studies.values()}
    played = " and ".join(sorted(games))
    html = (
        _templates()
        .get_template("report.html")
        .render(
            title=title or f"{played}: a balance study",
            sections=sections,
            command=shell_line(["tripot", "report", *folders, *flags]),
            version=__version__,
            most=MAX_TABLE_LINES,
        )
    )
    write_file(page, html)
    return page
