"""What every command's function returns."""

from typing import TYPE_CHECKING, Any

from tripot.game.results.findings import Findings
from tripot.reporting.storage.formats import columns_of, to_csv, to_json
from tripot.reporting.tables.markdown import to_markdown
from tripot.reporting.tables.text import to_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


class Result:
    """Tidy `rows`, and `meta`: where they came from. It prints as a table, in Jupyter too."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self.rows: list[dict[str, Any]] = findings.rows
        self.meta: dict[str, Any] = findings.meta

    def to_frame(self) -> "DataFrame":
        """The rows as a pandas DataFrame, with `meta` as its `attrs`."""
        import pandas as pd

        frame = pd.DataFrame(self.rows, columns=columns_of(self.rows))
        frame.attrs.update(self.meta.items())
        return frame

    def to_csv(self, *, semicolons: bool = False, table: str | None = None) -> str:
        """The rows, or with `table` one of the other tables of `compare` or `balance`."""
        return to_csv(self._findings, semicolons=semicolons, table=table)

    def to_json(self) -> str:
        return to_json(self._findings)

    def to_markdown(self) -> str:
        """What is printed, with its tables in Markdown."""
        return to_markdown(self._findings)

    def figures(self) -> "dict[str, Figure]":
        """The matplotlib figures that a report would show, by name."""
        from tripot.reporting.figures.charts import charts_of

        return {chart.name: chart.figure for chart in charts_of(self._findings)}

    def __repr__(self) -> str:
        return to_text(self._findings).rstrip("\n")

    def _repr_html_(self) -> str:
        from tripot.reporting.pages.report import to_html

        return to_html(self._findings)


def findings_in(result: Result) -> Findings:
    return result._findings
