"""The JSON files of a result folder: reading one, and a finished study as one."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from tripot.config.errors import InputError
from tripot.config.files import decode, located, read_bytes, take_header
from tripot.game.results.findings import RESULT_VERSION
from tripot.game.words.wording import Frozen, Wording, wording_for
from tripot.reporting.storage.formats import to_json
from tripot.studies.balance.result import Candidates
from tripot.studies.checkup.result import Checked
from tripot.studies.common.results import Differences, Rates, StudyResult

STUDY_VERSION = 2
"""Version 1 kept no wording, and was of the built-in games alone."""
_MAX_BYTES = 256 << 20
_RESULTS: dict[str, type[StudyResult]] = {
    "simulate": Rates,
    "sweep": Rates,
    "compare": Differences,
    "balance": Candidates,
    "checkup": Checked,
}


class Damaged(InputError):
    pass


class _File(Frozen):
    version: int = 1
    wording: Wording | None = None
    meta: dict[str, Any]
    rows: list[Any]
    marks: list[str]


class Stored(NamedTuple):
    result: StudyResult
    marks: list[str]
    """Digests of what was played."""

    def to_json(self) -> str:
        wording = self.result.wording.model_dump(exclude_defaults=True)
        return to_json(self.result, version=STUDY_VERSION, wording=wording, marks=self.marks)


def read_json(path: Path, version: int) -> dict[str, Any]:
    data = read_bytes(path, _MAX_BYTES)
    try:
        table = dict(json.loads(decode(data, path)))
        # What could not be written again, such as NaN or half a character, was never written.
        json.dumps(table, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, TypeError, RecursionError) as error:
        raise Damaged(f"{path} is damaged: {error}") from None
    with located(path):
        take_header({"version": table.get("version", 1)}, version)
    return table


def _fault(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    problem = error.errors()[0]
    name = ".".join(map(str, problem["loc"]))
    return f'"{name}" is missing' if problem["type"] == "missing" else f'"{name}" cannot be read'


def _stored(table: dict[str, Any]) -> Stored:
    file = _File.model_validate(table)
    if not (model := _RESULTS.get(str(file.meta.get("kind")))):
        raise ValueError('"kind" names no study')
    wording = file.wording if file.version > 1 else wording_for(str(file.meta.get("game")))
    result = model.model_validate(file.meta | {"rows": file.rows, "wording": wording})
    result.check()
    return Stored(result, file.marks)


def read_study(path: Path) -> Stored:
    advice = "Run that study again with --overwrite"
    try:
        table = read_json(path, STUDY_VERSION)
    except Damaged as damage:
        raise InputError(f"{damage}. {advice}") from None
    if isinstance(meta := table.get("meta"), dict):
        with located(path):
            take_header({"version": meta.get("version")}, RESULT_VERSION)
    try:
        return _stored(table)
    except ValueError as error:
        raise InputError(f"{path} is damaged: {_fault(error)}. {advice}") from None
