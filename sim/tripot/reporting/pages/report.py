"""The report: one HTML page that needs no other file."""

import base64
import io
import itertools
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from tripot.config.errors import InputError
from tripot.config.files import check_writable, write_file
from tripot.config.values import Row
from tripot.console.shell import shell_line
from tripot.game.results.findings import Findings
from tripot.reporting.prose.checkup import sections_of
from tripot.reporting.prose.highlights import highlights
from tripot.reporting.prose.phrases import Finding
from tripot.reporting.prose.players import who_played
from tripot.reporting.prose.sentences import conditions_of, findings_of, sentences_of
from tripot.reporting.storage.folder import read_folder
from tripot.reporting.tables.sheets import sheets_of
from tripot.reporting.tables.text import head_of, notes_of, title_of
from tripot.stats.grouping import grouped
from tripot.studies.checkup.result import Checked
from tripot.studies.common.results import StudyResult
from tripot.version import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from tripot.reporting.figures.charts import Chart

MAX_TABLE_LINES = 500
_DOTS_AN_INCH = 160


@cache
def template(name: str) -> Template:
    loader = PackageLoader("tripot.reporting.pages")
    settings = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return settings.get_template(name)


def to_html(findings: Findings) -> str:
    """The table alone, for Jupyter."""
    tables: Any = template("tables.html").module
    if findings.story is not None:
        return str(tables.story(findings.story))
    head, sheets = head_of(findings), sheets_of(findings)
    return str(tables.result(head, sheets, notes_of(findings), MAX_TABLE_LINES))


def page_path(given: str | Path) -> Path:
    page = Path(given).expanduser()
    check_writable(page)
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the report is a web page, so {page.name} must end in .html")
    return page


def image_of(draw: "Callable[[], Figure]", kind: str) -> bytes:
    """As "png" or "svg", with nothing in it that changes from run to run."""
    import matplotlib as mpl

    from tripot.reporting.figures.drawing import STYLE

    image = io.BytesIO()
    metadata = {"Software": None} if kind == "png" else {"Date": None, "Creator": None}
    # A name in a script that the font lacks still shows in the tables.
    with mpl.rc_context(STYLE), warnings.catch_warnings(action="ignore", category=UserWarning):
        draw().savefig(image, format=kind, dpi=_DOTS_AN_INCH, metadata=metadata)
    return image.getvalue()


class Picture(NamedTuple):
    title: str
    png: str
    rows: Sequence[Row]


def _picture(chart: "Chart", stem: Path) -> Picture:
    """It is saved as PNG and SVG too."""
    images = {kind: image_of(lambda: chart.figure, kind) for kind in ("png", "svg")}
    for kind, image in images.items():
        write_file(stem.with_name(f"{stem.name}-{chart.name}.{kind}"), image)
    return Picture(chart.title, base64.b64encode(images["png"]).decode(), chart.rows)


class Part:
    """One study of one folder. `folder` is empty unless the report has several."""

    def __init__(
        self, name: str, folder: str, path: str | Path, result: StudyResult, figures: Path
    ) -> None:
        from tripot.reporting.figures.charts import charts_of

        self.name, self.folder, self.result = name, folder, result
        self.heading, self.title = result.options.title or name, title_of(result)
        self.players, self.conditions = who_played(result), conditions_of(result)
        self.sentences, self.sheets = sentences_of(result), sheets_of(result)
        self.sections = sections_of(result) if isinstance(result, Checked) else {}
        self.command = f"{result.command} {shell_line(['--out', path, '--name', name])}"
        stem = figures / "-".join(filter(None, [folder, name]))
        self.pictures = [_picture(chart, stem) for chart in charts_of(result)]

    def picture_of(self, finding: Finding) -> Picture | None:
        own = (each for each in self.pictures if finding.row in each.rows)
        return next(itertools.chain(own, self.pictures), None)


def _parts(
    folders: Sequence[str | Path], read: Sequence[Mapping[str, StudyResult]], figures: Path
) -> list[Part]:
    names = [Path(folder).expanduser().resolve().name for folder in folders]
    if len(set(names)) < len(names):
        names = [f"{number}-{name}" for number, name in enumerate(names, 1)]
    figures.mkdir(exist_ok=True)
    return [
        Part(name, folder if len(folders) > 1 else "", path, result, figures)
        for path, folder, studies in zip(folders, names, read, strict=True)
        for name, result in studies.items()
    ]


def _opening(parts: Sequence[Part]) -> list[tuple[Part, Finding, Picture | None]]:
    """The findings that matter most. Of two that have the same figure, the lesser is left out."""
    titled = [part for part in parts if part.result.options.title]
    shown: dict[tuple[Part, str], tuple[Part, Finding, Picture | None]] = {}
    for part, finding in highlights({part: findings_of(part.result) for part in parts}, titled):
        picture = part.picture_of(finding)
        shown.setdefault((part, picture.png if picture else finding.text), (part, finding, picture))
    return list(shown.values())


def write_report(folders: Sequence[str | Path], out: str | Path | None, title: str | None) -> Path:
    """Studies with one name in several folders stand side by side."""
    if not folders:
        raise InputError("name at least one result folder")
    read = [read_folder(folder) for folder in folders]
    page = page_path(out or Path(folders[0]) / "report.html")
    parts = _parts(folders, read, page.with_name(f"{page.stem}-figures"))
    flags = [*(["--out", out] if out else []), *(["--title", title] if title else [])]
    played = " and ".join(sorted({part.result.wording.title for part in parts}))
    html = template("report.html").render(
        title=title or f"{played}: a balance study",
        highlights=_opening(parts),
        has_audience=any(part.result.audience for part in parts),
        sections=grouped(parts, lambda part: part.name),
        command=shell_line(["tripot", "report", *folders, *flags]),
        version=__version__,
        most=MAX_TABLE_LINES,
    )
    write_file(page, html)
    return page
