"""What a command finds: tidy rows, and where they came from."""

from typing import Any, NamedTuple

from tripot.version import __version__

RESULT_VERSION = 1


class Findings(NamedTuple):
    """Beside provenance, `meta` may hold hints for showing it.

    They are a `title`, `notes`, `percent` (the columns of chances), `value` (the column that
    `ci_low` and `ci_high` belong to), `exact`, and a `story` to print in place of the rows.
    """

    rows: list[dict[str, Any]]
    meta: dict[str, Any]

    @classmethod
    def of(cls, kind: str, rows: list[dict[str, Any]], **meta: Any) -> "Findings":
        return cls(rows, {"version": RESULT_VERSION, "tripot": __version__, "kind": kind, **meta})
