"""Rows as CSV and JSON."""

import csv
import io
import json
from typing import Any

from tripot.game.findings import Findings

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


def to_csv(findings: Findings, *, semicolons: bool = False) -> str:
    text, columns = io.StringIO(), columns_of(findings.rows)
    writer = csv.writer(text, delimiter=";" if semicolons else ",", lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        [_cell(row.get(name), semicolons) for name in columns] for row in findings.rows
    )
    return text.getvalue()


def to_json(findings: Findings, **more: Any) -> str:
    """One line a row."""

    def dump(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

    head = "".join(
        f"{dump(key)}: {dump(value)},\n" for key, value in {"meta": findings.meta, **more}.items()
    )
    return "{\n" + head + '"rows": [\n' + ",\n".join(map(dump, findings.rows)) + "\n]}\n"
