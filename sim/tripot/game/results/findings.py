"""What a command finds: tidy rows, and where they came from."""
# ruff: noqa: RUF012 (pydantic copies a default for each instance)

from typing import Any

from pydantic import ConfigDict

from tripot.game.words.wording import Frozen, Wording, wording_for
from tripot.version import __version__

RESULT_VERSION = 1


class Findings(Frozen):
    """All that was given, but the rows and the wording, is the `meta` that users see."""

    model_config = ConfigDict(extra="allow")

    version: int = RESULT_VERSION
    tripot: str = __version__
    kind: str
    game: str = ""
    rows: list[dict[str, Any]]
    wording: Wording = Wording.model_construct(title="")
    title: str = ""
    value: str = ""
    """The column that `ci_low` and `ci_high` belong to."""
    percent: list[str] = []
    """The columns of chances."""
    exact: bool = False
    story: list[str] | None = None
    """Lines to print in place of the rows."""
    passed: bool = True
    notes: list[str] = []

    @property
    def meta(self) -> dict[str, Any]:
        given = self.model_dump(exclude={"rows", "wording"}, exclude_unset=True)
        return {"version": self.version, "tripot": self.tripot} | given

    @staticmethod
    def of(kind: str, rows: list[dict[str, Any]], **details: Any) -> "Findings":
        """Of a command that is no study. Details that are no field are for the user alone."""
        return Findings(
            kind=kind, rows=rows, wording=wording_for(details.get("game", "")), **details
        )
