"""A log's skill as a table, as sentences and as an audience."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from tripot.bots.strategy import Bot
from tripot.config.values import Row
from tripot.game.cases.audience import GRADED, Audience, Member
from tripot.game.cases.lineup import scale_of
from tripot.game.interface import StudiedGame
from tripot.running.runner import Runner
from tripot.stats.anchoring import Anchor, moved, stretch_for
from tripot.stats.grouping import grouped
from tripot.stats.skill import Curves, Fit, Results, Scores, differ, three_points
from tripot.studies.calibrate.checks import Check, checks_of, checks_told, played_rates, untested
from tripot.studies.calibrate.curves import Trials, usual_games
from tripot.studies.calibrate.log import Playtest

ALL = "all"
_KEPT_EVEN = 0.5
"""This much of an audience is shared evenly by the styles: no log shows that people have one."""
_FEW = 10
_BETTER_STRATEGY = (
    "The scale is made from the first strategy in your game's file. Write one that plays more as "
    "these people do, put it first, and calibrate again."
)


def members_of(game: StudiedGame, support: np.ndarray, skills: np.ndarray) -> tuple[Member, ...]:
    """Three skills of each style. The evidence for a mixture goes to all the styles alike."""
    styles = scale_of(game)[1]
    evidence = np.exp(support - support.max()).sum(axis=1)
    shares = (
        evidence[: len(styles)] + evidence[len(styles) :].sum() / len(styles)
    ) / evidence.sum()
    shares = _KEPT_EVEN / len(styles) + (1 - _KEPT_EVEN) * shares
    return tuple(
        Member(round(skill, 1), style, round(share * weight, 4))
        for style, share, own in zip(styles, shares.tolist(), support, strict=False)
        for skill, weight in three_points(skills, np.exp(own - own.max()))
    )


class Calibration:
    """Of the playtests whose results can tell of skill. There is at least one."""

    def __init__(self, game: StudiedGame, playtests: Sequence[Playtest]) -> None:
        self.game, self.playtests = game, playtests
        self.trials = Trials(Counter(playtest.condition for playtest in playtests))
        self._places = {condition: place for place, condition in enumerate(self.trials.played)}

    def play(self, runner: Runner, seed: int, games: int | None) -> None:
        self.trials.play(runner, seed, games or usual_games(len(self.playtests)))
        self.curves: Curves = self.trials.curves()
        self.fit = self._fit(self.playtests)
        self.members = members_of(self.game, self.fit.support, self.curves.skills)
        self.checks, self.anchor, self.explained = list[Check](), Anchor(), True
        if not self.game.is_for_score_alone:
            self._anchor(runner)

    def _anchor(self, runner: Runner) -> None:
        """An offset is taken from the audience's own games, which are surer than the curves."""
        seen, chances = self._results(self.playtests), self.fit.mean_chances
        if self.fit.misses(seen):
            chances = self.trials.chances_of(Audience("", self.members), runner)
        offset, doubt = self.fit.offset(chances, seen)
        self.checks = checks_of(self.fit, self.playtests, self._results)
        played = played_rates(moved(chances, offset), self.playtests, self._results)
        stretch = stretch_for([check.miss for check in self.checks])
        self.anchor = Anchor(round(offset, 3), round(doubt, 3), played, round(stretch, 2))
        own = (
            replace(self.curves, chances=moved(self.curves.chances, offset))
            if offset
            else self.curves
        )
        self.explained = own.explain(seen.wins, seen.games, self._sets())

    def _sums(self, playtests: Sequence[Playtest], of: Callable[[Playtest], Any]) -> np.ndarray:
        """In each condition."""
        places = np.array([self._places[each.condition] for each in playtests], int)
        return np.bincount(places, np.array(list(map(of, playtests)), float), len(self._places))

    def _counts(self, playtests: Sequence[Playtest]) -> tuple[np.ndarray, np.ndarray]:
        """The wins and the games."""
        wins, games = (self._sums(playtests, of) for of in (lambda p: p.won, lambda p: 1))
        return wins.astype(int), games.astype(int)

    def _results(self, playtests: Sequence[Playtest]) -> Results:
        scored = [playtest for playtest in playtests if playtest.score is not None]
        scores = Scores(*self._counts(scored)[::-1], self._sums(scored, lambda p: p.score))
        return Results(*self._counts(playtests), scores if scored else None)

    def _fit(self, playtests: Sequence[Playtest]) -> Fit:
        return self.curves.fit(*self._results(playtests))

    def _scores(self, playtests: Sequence[Playtest]) -> Row:
        if not ((seen := self._results(playtests).scores) and self.curves.scores):
            return {}
        expected = self.fit.weights.sum(axis=0) @ self.curves.scores[0] @ seen.games
        means = {"mean_score": seen.sums.sum(), "expected_score": expected}
        return {name: round(float(total / seen.games.sum()), 1) for name, total in means.items()}

    def _sets(self) -> np.ndarray:
        """The whole log, each mode and each variation, as rows that pick their conditions."""
        keys = [(None, condition.variation.mode, condition.variation) for condition in self._places]
        wanted = dict.fromkeys(key for own in keys for key in own)
        return np.unique([[int(key in own) for own in keys] for key in wanted], axis=0)

    def _groups(self) -> dict[str, list[Playtest]]:
        groups = grouped(self.playtests, lambda playtest: playtest.group)
        return {} if set(groups) == {""} else {name or "none": p for name, p in groups.items()}

    def _modes(self) -> dict[str, list[Playtest]]:
        modes = grouped(self.playtests, lambda playtest: playtest.condition.variation.mode)
        known = [*self.game.rulebook.modes, *modes]
        return {mode: modes[mode] for mode in known if mode and mode in modes}

    def _lengths(self, playtests: Sequence[Playtest]) -> Row:
        name = self.game.wording.length
        if not (timed := [playtest for playtest in playtests if playtest.length]):
            return {}
        expected = self.trials.lengths(self.fit.skill.value) @ self._counts(timed)[1] / len(timed)
        seen = fmean(playtest.length or 0 for playtest in timed)
        return {f"mean_{name}": round(seen, 1), f"expected_{name}": round(float(expected), 1)}

    def _row(self, playtests: Sequence[Playtest]) -> Row:
        wins, games = self._counts(playtests)
        fit, scores = self._fit(playtests), self._scores(playtests)
        skill, low, high = (round(figure, 1) for figure in fit.skill)
        return {
            "games": len(playtests),
            **(
                {}
                if self.game.is_for_score_alone
                else {
                    "wins": int(wins.sum()),
                    "expected_wins": round(float(self.fit.chances @ games), 1),
                }
            ),
            "skill": skill if fit.trust else None,
            "ci_low": low,
            "ci_high": high,
            "more_games": 3 * len(playtests) if scores else fit.games_to_halve(),
            **scores,
            **self._lengths(playtests),
        }

    def rows(self) -> list[Row]:
        parts = [(ALL, ALL, self.playtests)]
        parts += [(name, ALL, own) for name, own in self._groups().items()]
        parts += [(ALL, mode, own) for mode, own in self._modes().items()]
        rows = [{"group": group, "mode": mode} | self._row(own) for group, mode, own in parts]
        return [dict.fromkeys(rows[0]) | row for row in rows]

    @cached_property
    def _groups_differ(self) -> bool:
        return differ([self._fit(own) for own in self._groups().values()] or [self.fit])

    def audience(self) -> Audience:
        fit = len(self.playtests), self.explained, self._groups_differ
        return Audience("", self.members, *fit, anchor=self.anchor)

    def _on_skill(self, row: Row) -> Iterator[str]:
        skill, low, high = (f"{figure:.0f}" for figure in self.fit.skill)
        least, most = self.curves.skills[[0, -1]]
        if "mean_score" in row:
            yield f"These players score about as much as graded@skill={skill} ({low} to {high})."
        elif row["wins"] == row["games"]:
            yield f"Every game was won, so the log shows only that the skill is {low} or more."
        elif not row["wins"]:
            yield f"No game was won, so the log shows only that the skill is {high} or less."
        else:
            yield f"These players win about as often as graded@skill={skill} ({low} to {high})."
        if self.fit.skill.high == most:
            yield f"The scale ends at {most:g}, and they may be stronger than that."
        if self.fit.skill.low == least:
            yield f"The scale starts at {least:g}, and they may be weaker than that."
        if row["games"] < _FEW:
            yield "So few games say little: go by the interval, not by the figure inside it."
        if more := row["more_games"]:
            yield f"About {more:,} more playtests like these would halve the interval."
        elif len(self.curves.chances) == 1:
            yield "More playtests like these would hardly halve the interval."
        else:
            yield (
                "More playtests like these would hardly halve the interval, since skill and style "
                "cannot be told apart in them. Games under the published rules would do more."
            )

    def _on_misfit(self) -> str:
        chances = moved(self.fit.chances, self.anchor.offset)

        def surprise(playtests: Sequence[Playtest]) -> float:
            wins, games = self._counts(playtests)
            return float(
                (wins.sum() - chances @ games) ** 2 / (chances * (1 - chances) @ games + 1)
            )

        variations: Any = grouped(self.playtests, lambda playtest: playtest.condition.variation)
        variation = max(variations, key=lambda variation: surprise(variations[variation]))
        wins, games = self._counts(variations[variation])
        where = ", ".join(filter(None, [variation.mode, f"{variation.players}-player"]))
        return (
            f"No skill explains this log. Furthest off are the {where} games: {wins.sum()} of "
            f"{games.sum()} were won, where the nearest skill wins {chances @ games:.1f}. "
            "The players may be off the scale, have learnt as they went, or have played by other "
            "rules. Do not rely on the skills above, or on their intervals."
        )

    def notes(self, whole: Row) -> Iterator[str]:
        """`whole` is the first row."""
        yield from self._on_fit(whole)
        if self.checks:
            yield from checks_told(self.checks, self.anchor.stretch)
        elif not self.game.is_for_score_alone:
            yield untested(
                self.playtests[0].condition.variation.mode, list(self.game.rulebook.modes)
            )
        if ceiling := Bot(self.game, GRADED).strategy.ceiling():
            yield "Skills above {:g} are left out of the fit, since they play {}.".format(*ceiling)

    def _on_fit(self, whole: Row) -> Iterator[str]:
        if offset := self.anchor.offset:
            yield (
                f"These players win {'more' if offset > 0 else 'less'} often than the skill that "
                f"fits best: {whole['wins']} of {whole['games']} games, against "
                f"{whole['expected_wins']}. So the audience carries the difference, {offset:+.2f} "
                "in log-odds. Its forecasts start from their rate, and move as the bots do."
            )
        if not self.explained:
            yield self._on_misfit()
        if self.game.source and (
            offset > 0 or (not self.explained and whole["wins"] > whole["expected_wins"])
        ):
            yield _BETTER_STRATEGY
        if not self.fit.trust:
            yield (
                "These results say nothing about skill: such games are won about as often at "
                "every skill. Try rules under which good play matters more."
            )
            return
        if self.explained and (
            not offset or "mean_score" in whole or not 0 < whole["wins"] < whole["games"]
        ):
            yield from self._on_skill(whole)
        if self._groups_differ:
            yield (
                "The groups differ by more than luck, and the first row is only their average. "
                "--group NAME fits one of them."
            )
