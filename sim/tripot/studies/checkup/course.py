"""Does the leader run away, how long is a game, and how does it end?"""

import numpy as np

from tripot.config.values import Row, listed
from tripot.game.cases.leads import STAGES
from tripot.game.results.common_tables import LENGTH_PERCENTILES, PERCENTILES, STATISTIC
from tripot.running.lead_jobs import LeadJob
from tripot.stats.intervals import estimate
from tripot.stats.measures import Moments
from tripot.studies.checkup.examiner import Examiner, plain, share
from tripot.studies.checkup.probe import Look, NotJudged, Probe, estimate_in
from tripot.studies.checkup.result import Table
from tripot.studies.pooling.series import copies

_FOLLOWED = 1 / 4
"""Of the usual games, since following one is slow."""
_HALF_WAY = STAGES.index(1 / 2)
_SETTLED = 3 / 4
"""Of the doubt that there was at the start, by half way."""
_FOREGONE, _DRAW = 0.95, "a draw"
_DRAGGING, _MANY_DRAWS, _RARE = 2.5, 0.1, 0.005


def _told_rightly(examiner: Examiner, seed: int, *, plays_on: bool) -> tuple[list[Moments], int]:
    cases = examiner.selection.cases()
    games = range(max(1, round(examiner.games_each(cases) * _FOLLOWED)))
    jobs = [
        LeadJob(c, seed, games, measure=examiner.game.main.at(1), plays_on=plays_on) for c in cases
    ]
    sums = np.sum(examiner.runner.run(jobs), axis=0).reshape(-1, 2).tolist()
    return [Moments.of_rate(right, told) for told, right in sums], len(games) * len(cases)


def lead(examiner: Examiner, seed: int) -> Look:
    game, cases = examiner.game, examiner.selection.cases()
    by_score = game.has_score and not game.wins_together
    sums, games = _told_rightly(examiner, seed, plays_on=not by_score)
    if by_score and 2 * sums[_HALF_WAY].games < games:  # It is scored only at the end.
        by_score, (sums, games) = False, _told_rightly(examiner, seed, plays_on=True)
    found = [estimate(each, copies=copies(cases)) for each in sums]
    start, half = 1 / len(cases[0].bots) if by_score else found[0].value, found[_HALF_WAY]
    if not start < _FOREGONE:
        raise NotJudged("Nearly every game ends alike, so it cannot be said when it is decided.")
    figure = "leader wins" if by_score else "same result"
    told = (
        f"The leader at half way goes on to win {share(half)} of games."
        if by_score
        else f"Played on again from half way, {share(half)} of games end as they did, against "
        f"{start:.0%} from the start."
    )
    if by_score and half.high < start:
        told += " That is less than by chance, so the score hides who is really ahead."
    verdict = "a runaway leader" if by_score else "decided early"
    finding = f"{'The leader runs away' if by_score else 'Games are decided early'}. {told}"
    look, bar = examiner.command("play", strategy=examiner.bot), start + _SETTLED * (1 - start)
    probe = Probe(
        "half way", "", verdict, figure, half, sums[_HALF_WAY].games, bar, 0.08, finding, look
    )
    name = figure.replace(" ", "_")
    rows = [
        {"played": f"{stage:.0%}", "games": own.games, **each.columns(name)}
        for stage, own, each in zip(STAGES, sums, found, strict=True)
        if own.games
    ]
    table = Table(
        title="The lead over time", labels=["played"], value=name, percent=[name], rows=rows
    )
    return Look(
        [probe], f"Games stay open. {told} Over {bar:.0%} would be a problem.", {"lead": table}
    )


def length(examiner: Examiner, seed: int) -> Look:
    unit, selection = examiner.game.wording.length, examiner.selection
    tables = {"lengths": examiner.table("The length of games", selection, seed, table="lengths")}
    row = tables["lengths"].rows[0]
    median, longer = (estimate_in(row, name, name) for name in LENGTH_PERCENTILES)
    told = f"Half the games end within {plain(median)} {unit}, and nine in ten in {plain(longer)}."
    if len(tables["lengths"].rows) == 1:
        told = f"All {row['games']:,} games lasted {row[unit]} {unit}."
    look = examiner.command("simulate", table="lengths", strategy=examiner.bot)
    bar, finding = _DRAGGING * max(1, median.value), f"Some games drag. {told}"
    probe = Probe(
        unit, "", "drags", "90th percentile", longer, row["games"], bar, 0.04, finding, look
    )
    if "scores" in examiner.game.tables:
        scores = tables["scores"] = examiner.table(
            "The spread of scores", selection, seed, table="scores"
        )
        values = {each[STATISTIC]: each["value"] for each in scores.rows}
        low, *_, high = (values[name] for name in PERCENTILES)
        told += f" Eight scores in ten are from {low:g} to {high:g}."
    return Look([probe], told, tables)


def _of_ending(row: Row, is_draw: bool, look: str) -> Probe:
    name, found, games = row["ending"], estimate_in(row, "share"), row["games"]
    if is_draw:
        finding = f"Draws are common: {share(found)} of games."
        return Probe(name, "", "common", "share", found, games, _MANY_DRAWS, 0.06, finding, look)
    finding = f"The ending {name} hardly ever happens: {share(found)} of games."
    return Probe(name, "", "rare", "share", found, games, _RARE, 0.03, finding, look, True)


def endings(examiner: Examiner, seed: int) -> Look:
    """Draws, and the endings that the game names."""
    tallies = examiner.table("", examiner.selection, seed, table="tallies").rows
    names, own = examiner.game.wording.headings, examiner.game.endings
    rows = [
        {"ending": f'"{names[row["measure"]]}"' if row["measure"] in names else _DRAW}
        | {"games": row["games"], **estimate_in(row, "value").columns("share")}
        for row in tallies
        if row["measure"] in own
    ]
    look = examiner.command("simulate", table="tallies", strategy=examiner.bot)
    probes = [_of_ending(row, row["ending"] == _DRAW, look) for row in rows]
    shares = listed([f"{share(estimate_in(row, 'share'))} in {row['ending']}" for row in rows])
    table = Table(title="Endings", labels=["ending"], value="share", percent=["share"], rows=rows)
    return Look(probes, f"Games end {shares}.", {"endings": table})
