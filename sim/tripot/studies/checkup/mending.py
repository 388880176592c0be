"""`balance --even cards`, `roles` or `seats`: the smallest change that brings them in line."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import Row, one_of, several, shown
from tripot.running.runner import Runner
from tripot.studies.balance.goals import CLEAR_FIT
from tripot.studies.balance.listing import Listing, report_seed
from tripot.studies.balance.mode import Mode
from tripot.studies.balance.result import IN_LINE, OPEN, OUTSIDE, WITHIN, verdict_of
from tripot.studies.balance.spaces import Point
from tripot.studies.balance.stages import Stages
from tripot.studies.balance.study import Balance
from tripot.studies.checkup.cards import STRONG, USELESS
from tripot.studies.checkup.examiner import share
from tripot.studies.checkup.probe import NotJudged, Probe
from tripot.studies.checkup.study import examiner_of
from tripot.studies.checkup.topics import topics_of
from tripot.studies.common.options import IN_LINE_AIMS, BalanceOptions
from tripot.studies.pooling.series import extend, fresh_seed

_LOOKS = (1 / 4, 1, 4)
"""In times the games of a checkup."""
_MOST_TOLD = 6
_CHECK_AGAIN = (
    "Nothing else was judged, and one change can bring another card or a seat out of line. "
    "So run the checkup again on the new rules."
)
_OTHER_AIMS = ("target", "steps", "each", "worst_order", "max_changes", "audience", "seats")


def _well_inside(probe: Probe) -> Probe:
    """A card is not in line while it is only just short of too strong."""
    return probe._replace(bar=CLEAR_FIT * probe.bar) if probe.verdict == STRONG else probe


class Mending(Balance):
    def __init__(self, game: str, options: BalanceOptions) -> None:
        if given := [name for name in _OTHER_AIMS if getattr(options, name) is not None]:
            raise InputError(f"cards, roles and seats are evened out with no {given[0]}")
        super().__init__(game, options)

    def _read_aims(self) -> None:
        topics = {n: topic for n, topic in topics_of(self.selection).items() if n in IN_LINE_AIMS}
        names = (one_of("thing to even out", name, topics) for name in several(self.options.even))
        self.topics = {name: topics[name] for name in names}
        self.aims, self.even, self.apart = ["target"], (), []
        self.every_size = self.every_mode = False
        self._seen: dict[tuple[str, Point], list[Probe]] = {}
        if not self.options.strategy and "learned" in self.game.strategies:
            self.game.prepare()
            bot = self.game.kinds.strong_strategy if self.game.holds_the_gil else "learned"
            self.selection = self.selection.changed({"strategy": bot})

    def _furthest(self, mode: Mode, point: Point, seed: int, size: float) -> dict[str, Probe]:
        """For each topic. Where some cards may change, only those count."""
        selection = mode.selection.changed(mode.space.changes(point))
        games = math.ceil(self._examiner.games * size)
        examiner = replace(self._examiner, selection=selection, games=games, roams=False)
        cards = self.game.kinds.cards(selection.cases()[0].rules)
        varied = {c.name for c in cards if any(f".{c.key}." in axis for axis in mode.axes)}
        found = {}
        for name, topic in self.topics.items():
            try:
                probes = topic(examiner, seed).probes
            except NotJudged as reason:
                raise InputError(f"the {name} cannot be evened out. {reason}") from None
            if name == "cards":
                probes = [
                    p for p in probes if (p.subject in varied if varied else p.verdict != USELESS)
                ]
            if not probes:
                raise InputError(f"evening out the {name} needs at least two of them")
            found[name] = max(map(_well_inside, probes), key=lambda probe: probe.excess().value)
        return found

    def _try(self, mode: Mode, point: Point, seed: int) -> tuple[float, bool]:
        """How far out of line it is, and whether it is clearly in line. Doubt earns more games."""
        for look, size in enumerate(_LOOKS):
            probes = self._furthest(mode, point, fresh_seed(seed + look), size).values()
            values, lows, highs = zip(*(probe.excess() for probe in probes), strict=True)
            if max(lows) > 0 or (look and max(highs) < 0):
                break
        self._seen[mode.name, point] = list(probes)
        return max(values), max(highs) < 0

    def _steps_from(self, mode: Mode, here: Point) -> Iterator[Point]:
        """With one setting at any other value, the smallest change first."""
        axes = enumerate(mode.space.axes.values())
        points = dict.fromkeys((*here[:n], v, *here[n + 1 :]) for n, values in axes for v in values)
        allowed = (point for point in points if mode.allows(point) and mode.playable(point, 0))
        return iter(sorted(allowed, key=mode.space.distance))

    def _search(self, mode: Mode, stages: Stages, seed: int) -> tuple[Point, int]:
        """The first candidate that is clearly in line, or the nearest. And how many it tried."""
        tried: dict[Point, float] = {}
        best = mode.pool[0]
        while fresh := [point for point in self._steps_from(mode, best) if point not in tried]:
            for point in fresh:
                if tried and (len(tried) >= self.options.trials or stages.is_out_of_time()):
                    return min(tried, key=tried.__getitem__), len(tried)
                stages.show(f"{len(tried):,} candidates tried", timed=False)
                tried[point], is_in_line = self._try(mode, point, seed)
                stages.note_best({mode.name: mode.space.changes(min(tried, key=tried.__getitem__))})
                if is_in_line:
                    return point, len(tried)
            best = min(tried, key=tried.__getitem__)
        return best, len(tried)

    def _demands(self, mode: Mode, point: Point, seed: int) -> Iterator[Row]:
        for name, probe in self._furthest(mode, point, seed, _LOOKS[-1]).items():
            excess = probe.excess()
            bounds = (probe.bar, 1.0) if probe.is_floor else (None, probe.bar)
            yield {
                **{"demand": f"{IN_LINE} {name}", "mode": mode.name, "from_mode": None},
                **{"players": None, "order": f"{probe.subject}: {probe.figure}"},
                **{"games": probe.games, **probe.found.columns("value")},
                **{"at_least": bounds[0], "at_most": bounds[1], "miss": max(0.0, excess.value)},
                "verdict": WITHIN if excess.high <= 0 else OUTSIDE if excess.low > 0 else OPEN,
            }

    def _find(self, runner: Runner, seed: int) -> tuple[list[Listing], dict[str, Any]]:
        stages, listings, demands = self._begin(runner, seed), [], list[Row]()
        margin = self.options.spread if "spread" in self.options.model_fields_set else None
        self._examiner = examiner_of(self, self.modes[0].selection, runner, seed, margin)
        for mode in self.modes:
            point, tried = self._search(mode, stages, seed)
            stages.show("measuring the best", timed=False)
            demands += (own := list(self._demands(mode, point, report_seed(seed))))
            series = mode.series(mode.space.changes(point), report_seed(seed))
            mode.deals = self._examiner.games
            extend(runner, {series: mode.full(series)})
            listings.append(self._listing(mode, [point], runner, seed, (series, verdict_of(own))))
            listings[-1].before["tried"] = tried
        self._note_time(stages)
        return listings, {"demands": demands}

    def _sighting(self, mode: Mode, point: Point) -> str:
        changes = ", ".join(f"{n}={shown(v)}" for n, v in mode.space.changes(point).items())
        figures = (
            f"{probe.subject}, {probe.figure} "
            f"{(share if probe.is_floor else self._examiner.gap)(probe.found)} "
            f"in {probe.games:,} games"
            for probe in self._seen[mode.name, point]
        )
        where = f" in {mode.name}" * bool(mode.name)
        return f"With {changes or 'no change'}{where}: {'; '.join(figures)}."

    def _remarks(self, listings: list[Listing]) -> list[str]:
        """The first figures of the search, and the last."""
        remarks = []
        for mode in self.modes:
            first, *later = (point for name, point in self._seen if name == mode.name)
            remarks += [self._sighting(mode, point) for point in (first, *later[-_MOST_TOLD:])]
        return [*remarks, _CHECK_AGAIN]
