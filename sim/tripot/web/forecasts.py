"""The Rules screen's figures: `simulate` on the changed rules and on the published ones.

The page asks for one stage after another, each with more games than the last. Every stage is a
whole study, so its command gives exactly its figures.
"""

import json
import threading
from functools import lru_cache
from typing import Any

from tripot.api.studies import simulate
from tripot.config.errors import InputError
from tripot.config.values import Row
from tripot.console.cancelling import cancelled_by
from tripot.game.interface import Game, StudiedGame
from tripot.game.selection import Selection
from tripot.reporting.result import Result
from tripot.stats.differences import newcombe
from tripot.stats.intervals import Estimate
from tripot.stats.measures import AMOUNTS
from tripot.studies.common.options import SimulateOptions
from tripot.studies.pooling.blending import are_few
from tripot.web import requests
from tripot.web.catalogue import Catalogue

STAGES = (400, 1500, 5000, 15_000, 50_000, 150_000)
"""About how many games each plays, over all its rows."""
MAX_ROWS = 2000
MAX_SECONDS = 90
"""No study runs for longer, and no stage is offered that is likely to."""


def _rounded(games: float) -> int:
    return max(1, int(float(f"{games:.1g}")))


def _figure(row: Row | None, value: str) -> Row | None:
    if row is None or row.get("ci_low") is None:
        return None
    return {
        "value": row[value],
        "low": row["ci_low"],
        "high": row["ci_high"],
        "games": row["games"],
        "luck": [row["luck_low"], row["luck_high"]] if "luck_low" in row else None,
    }


def _change(old: Row | None, new: Row | None) -> Row | None:
    """Shared deals make its interval err on the wide side.

    Both sides have the same players, so doubt about an audience's skill is left out of it.
    """
    if not (old and new):
        return None
    sides = (Estimate(s["value"], *(s["luck"] or (s["low"], s["high"]))) for s in (old, new))
    return newcombe(*sides)._asdict() | {"on_average": bool(new["luck"])}


def _paired(
    rows: list[Row], published: list[Row] | None, labels: list[str], value: str
) -> list[Row]:
    """With no changes, there is nothing `published` to set beside the rows."""
    before = {tuple(row.get(name) for name in labels): row for row in published or ()}
    pairs = []
    for row in rows:
        new = _figure(row, value)
        old = _figure(before.get(tuple(row[name] for name in labels)), value)
        own = {name: row[name] for name in labels}
        pairs.append({"labels": own, "now": new, "published": old, "change": _change(old, new)})
    return pairs


def _with_study(found: Row, study: Result, **figures: list[Row]) -> Row:
    return found | {
        **figures,
        "commands": [*found["commands"], study.meta["command"]],
        "seconds": found["seconds"] + study.meta["seconds"],
    }


class Forecasts:
    def __init__(self, catalogue: Catalogue, seed: int, workers: int | None) -> None:
        self._catalogue, self._shared = catalogue, {"seed": seed, "workers": workers}
        self._signal, self._lock = threading.Event(), threading.Lock()
        self._study = lru_cache(maxsize=128)(self._simulate)

    def cancel(self) -> threading.Event:
        """Stop the work that is under way, and give the signal for the next."""
        with self._lock:
            self._signal.set()
            self._signal = threading.Event()
            return self._signal

    def _simulate(self, game: str, options: str, version: str) -> Result:
        """`version` only keeps apart the results from before and after a file was edited."""
        return simulate(game, **json.loads(options), **self._shared)

    def _result(self, asked: requests.Forecast, options: Row) -> Result:
        argument = self._catalogue.argument(asked.game)
        selection = Selection.of(argument, SimulateOptions.of(options))
        version = json.dumps([selection.game.version, selection.lineups[0].keys])
        return self._study(argument, json.dumps(options), version)

    def _both(self, asked: requests.Forecast, options: Row) -> tuple[Any, Any]:
        """The changed rules, and if there is any change the published ones."""
        published = {name: value for name, value in options.items() if name != "set"}
        return self._result(asked, options), asked.changes and self._result(asked, published)

    def _rates(self, asked: requests.Forecast, game: StudiedGame, options: Row) -> Row:
        now, old = self._both(asked, options)
        meta, down = now.meta, now.meta.get("down", [])
        labels = [name for name in meta["labels"] if name not in ("players", "strategy", *down)]

        def paired(part: str, names: list[str]) -> list[Row]:
            new, before = (r and (r.meta.get(part) if part else r.rows) for r in (now, old))
            return _paired(new, before, names, meta["value"])

        by_member = "members" in meta
        names = ["member", "place"] if by_member else down
        lot = game.wording.lot
        lots = (
            down
            and lot
            and {
                "title": lot.title,
                "names": {name: game.wording.words(name) for name in names},
                "rows": paired("members" if by_member else "", [*labels, *names]),
            }
        )
        return {
            "meaning": meta["meaning"],
            "percent": meta["value"] in meta["percent"],
            "directions": game.wording.directions.get(game.wording.words(meta["value"])),
            "ladder": paired("pooled" if down else "", labels),
            "rough": "audience" in meta and are_few(meta.get("pooled", now.rows)),
            "lots": lots or None,
            "commands": [meta["command"]],
            "warnings": meta["warnings"],
            "seconds": meta["seconds"],
        }

    def _with_tallies(
        self, asked: requests.Forecast, game: StudiedGame, options: Row, found: Row
    ) -> Row:
        """Where seats win apart, a rule shows mostly in how the game goes."""
        now, old = self._both(asked, options | {"table": "tallies"})
        labels = [name for name in ("mode", "measure") if name in now.meta["labels"]]
        told = game.wording.headlines.keys() - {next(iter(game.measures))}
        rows = [row for row in now.rows if row["measure"] in told]
        tallies = _paired(rows, old and old.rows, labels, now.meta["value"])
        for pair in tallies:
            measure = game.measures[pair["labels"].pop("measure")]
            pair |= {"meaning": measure.meaning, "percent": measure.kind not in AMOUNTS}
        return _with_study(found, now, tallies=tallies)

    def _with_roles(self, asked: requests.Forecast, game: Game, found: Row) -> Row:
        by = ["mode"] * bool(game.rulebook.modes) + ["role"]
        now, old = self._both(asked, self._options(asked, by=by))
        roles = _paired(now.rows, old and old.rows, by, now.meta["value"])
        return _with_study(found, now, roles=roles)

    def _options(self, asked: requests.Forecast, **more: Any) -> Row:
        if asked.stage >= len(STAGES):
            raise InputError(f"there are only {len(STAGES)} stages")
        options = self._catalogue.rules(asked) | {"players": asked.players}
        table = Selection.of(self._catalogue.argument(asked.game), SimulateOptions.of(options))
        if (rows := len(table.telling_apart(more.get("by", [])).cases())) > MAX_ROWS:
            raise InputError(
                f"these rules make {rows:,} rows, and the page's limit is {MAX_ROWS:,}; "
                "save them, and use tripot simulate"
            )
        games = _rounded(STAGES[asked.stage] / rows)
        return options | self._catalogue.players(asked) | {"games": games} | more

    def table(self, asked: requests.Forecast) -> Row:
        """A stage's figures as CSV."""
        with cancelled_by(threading.Event(), MAX_SECONDS):
            return {"text": self._result(asked, self._options(asked)).to_csv()}

    def stage(self, asked: requests.Forecast) -> Row:
        signal, game = self.cancel(), self._catalogue.game(asked.game)
        options = self._options(asked)
        with cancelled_by(signal, MAX_SECONDS):
            found = self._rates(asked, game, options)
            if not found["lots"]:
                found = self._with_tallies(asked, game, options, found)
            if game.roles:
                found = self._with_roles(asked, game, found)
        later = STAGES[asked.stage + 1 : asked.stage + 2]
        pace = 2 * found.pop("seconds") / STAGES[asked.stage]
        return found | {"has_more": any(pace * games < MAX_SECONDS for games in later)}
