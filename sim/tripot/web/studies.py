"""The long studies of the page: each is one call of the API, and its result laid out as data."""

import re
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tripot.api.calibration import calibrate
from tripot.api.studies import balance, checkup, report
from tripot.config.errors import InputError
from tripot.config.values import Row
from tripot.reporting.prose.checkup import sections_of
from tripot.reporting.result import Result, findings_in
from tripot.reporting.tables.sheets import sheets_of
from tripot.reporting.tables.text import head_of, notes_of
from tripot.studies.calibrate.log import naming_no_files
from tripot.studies.checkup.result import Checked
from tripot.web import requests
from tripot.web.catalogue import Catalogue
from tripot.web.rules_form import as_rules, told
from tripot.web.work import Outcome, Task

_RESULTS = "results"
_OF_AN_OPTION = re.compile(r"(?:^|(?<=\. ))(?:(?!\. ).)*(?<!\S)--[a-z].*?(?:\. |$)")


def _shown(result: Result) -> Row:
    """A sentence about an option of the command line is left out."""
    findings = findings_in(result)
    is_checkup = isinstance(findings, Checked)
    notes = (
        _OF_AN_OPTION.sub("", n) for n in (findings.notes if is_checkup else notes_of(findings))
    )
    return {
        "head": head_of(findings, None).splitlines(),
        "sections": list(sections_of(findings).items()) if isinstance(findings, Checked) else [],
        "tables": [sheet._asdict() for sheet in sheets_of(findings)],
        "notes": list(filter(None, map(str.strip, notes))),
        "warnings": result.meta.get("warnings", []),
    }


def _verdict(result: Result) -> Row:
    meta = result.meta
    names = ("mode", "games", "target", "ci_low", "ci_high", "luck_low", "luck_high")
    reached = [
        {"value": row[meta["value"]], **{name: row.get(name) for name in names}}
        for row in result.rows
        if row.get("target") is not None
    ]
    return {"passed": meta["passed"], "reached": reached}


def _files(result: Result, folder: Path, *pages: str) -> dict[str, Callable[[], str]]:
    def page(name: str) -> str:
        return report(folder / _RESULTS, brief=name == "brief").read_text("utf-8")

    return {f"{name}.html": partial(page, name) for name in pages} | {"table.csv": result.to_csv}


class Studies:
    """Each method checks a request at once, and gives the task that answers it."""

    def __init__(self, catalogue: Catalogue, seed: int, workers: int | None) -> None:
        self._catalogue, self._shared = catalogue, {"seed": seed, "workers": workers}

    def _options(self, asked: requests.OfRules) -> dict[str, Any]:
        return self._catalogue.rules(asked) | self._shared

    def balance(self, asked: requests.Targets) -> Task:
        game, options = self._catalogue.game(asked.game), self._options(asked)
        before = asked.variant(game.rulebook)
        options |= asked.aims() | {"minutes": asked.minutes, "top": 1}
        if not asked.brings_in_line:
            options |= self._catalogue.players(asked)
        if not asked.is_for_every_size:
            options["players"] = asked.players

        def run(folder: Path) -> Outcome:
            result = balance(self._catalogue.argument(asked.game), out=folder / _RESULTS, **options)
            after = game.rulebook.from_table(tomllib.loads(result.meta["rules_file"]))
            answer = {"rules": as_rules(after), "told": told(game, before, after)}
            shown = _shown(result) | answer | _verdict(result)
            return Outcome(shown, _files(result, folder, "brief", "report"))

        return Task(asked, run, lambda changes: told(game, before, before.changed(changes)))

    def checkup(self, asked: requests.OfRules) -> Task:
        options = self._options(asked)

        def run(folder: Path) -> Outcome:
            result = checkup(self._catalogue.argument(asked.game), out=folder / _RESULTS, **options)
            return Outcome(_shown(result), _files(result, folder, "report"))

        return Task(asked, run)

    def calibrate(self, asked: requests.Playtests) -> Task:
        options, log = self._options(asked), asked.log
        if bool(log) == bool(asked.rates):
            raise InputError("give a log of playtests, or at least one win rate")
        if asked.rates:
            options |= {"rates": asked.rates.get("") or [asked.rates], "players": asked.players}
        content = log.content if log else b""

        def run(folder: Path) -> Outcome:
            if file := folder / log.plain_name if log else None:
                file.write_bytes(content)
            try:
                with naming_no_files():
                    result = calibrate(self._catalogue.argument(asked.game), file, **options)
            except InputError as error:
                cause = str(error).replace(str(file), log.name) if log else str(error)
                raise InputError(_OF_AN_OPTION.sub("", cause).rstrip(". ") or cause) from None
            fit = {"audience": result.meta["audience_file"], "whole_log": result.rows[0]}
            fit["players"] = result.meta.get("usual_players")
            return Outcome(_shown(result) | fit, _files(result, folder))

        return Task(asked, run)

    def empty_log(self, asked: requests.OfGame) -> Row:
        file = self._catalogue.scratch.new_folder() / "log.csv"
        calibrate(self._catalogue.argument(asked.game), new=file)
        return {"text": file.read_bytes().decode()}
