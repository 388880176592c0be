"""Rows as CSV and JSON."""

import csv
import io
import json
from collections.abc import Iterable
from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import listed, one_of
from tripot.game.results.findings import Findings
from tripot.studies.balance.result import Candidates
from tripot.studies.checkup.result import Checked
from tripot.studies.common.results import Differences

OTHER_TABLES = {
    "compare": ("length", "skill"),
    "balance": ("before", "players", "ladder", "effects", "demands"),
}
"""By the kind of study: those that it may have beside its rows."""
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def columns_of(rows: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _cell(value: Any, decimal_comma: bool) -> Any:
    """A quote in front keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    if isinstance(value, list):
        return ",".join(value)
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value).replace(".", ",") if decimal_comma and isinstance(value, float) else value


def table_of(checked: Findings, name: str) -> Findings:
    """One of a checkup's, by itself."""
    assert isinstance(checked, Checked)
    table = checked.tables[one_of("table", name, checked.tables)]
    own = table.model_dump(exclude={"labels"})
    return Findings(kind=checked.kind, game=checked.game, wording=checked.wording, **own)


def _other_table(findings: Findings, name: str) -> list[dict[str, Any]]:
    if isinstance(findings, Checked):
        return table_of(findings, name).rows
    tables = []
    if isinstance(findings, Differences):
        tables = [sheet.rows for sheet in findings.sheets]
    elif isinstance(findings, Candidates):
        tables = [findings.before, findings.by_players, findings.ladder, findings.effects]
        tables += [findings.demands]
    names = OTHER_TABLES.get(findings.kind, ())
    held = {each: rows for each, rows in zip(names, tables, strict=False) if rows}
    if (name := one_of("table", name, names) if names else name) not in held:
        others = f"its others are {listed(list(held))}" if held else "it has only its main one"
        raise InputError(f'this result has no table "{name}"; {others}')
    return held[name]


def csv_lines(lines: Iterable[Iterable[Any]], semicolons: bool) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if semicolons else ",", lineterminator="\n")
    writer.writerows([_cell(value, semicolons) for value in line] for line in lines)
    return text.getvalue()


def to_csv(findings: Findings, *, semicolons: bool = False, table: str | None = None) -> str:
    rows = _other_table(findings, table) if table else findings.rows
    columns = columns_of(rows)
    return csv_lines([columns, *(map(row.get, columns) for row in rows)], semicolons)


def to_json(findings: Findings, **more: Any) -> str:
    """One line a row."""

    def dump(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

    head = "".join(
        f"{dump(key)}: {dump(value)},\n" for key, value in {"meta": findings.meta, **more}.items()
    )
    return "{\n" + head + '"rows": [\n' + ",\n".join(map(dump, findings.rows)) + "\n]}\n"
