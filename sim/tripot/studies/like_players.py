"""What a change of rules does move, where like players leave a seat's rate as it is."""

from collections.abc import Sequence
from dataclasses import replace

from tripot.bots.strategy import Bot
from tripot.game.audience import GRADED
from tripot.game.case import Case, Row
from tripot.running.runner import Runner
from tripot.stats.forecasts import COLUMNS
from tripot.stats.intervals import ALPHA
from tripot.stats.measures import Symmetry
from tripot.studies.pairs import FIGURES, Contrast, Paired
from tripot.studies.results import SideTable
from tripot.studies.series import extend

MOST_GAMES = 20_000
"""For each row of each sheet, and never more than the comparison's own row had."""


def are_alike(contrast: Contrast) -> bool:
    """Whether both sides are the same number of like players, and differ in something else."""
    return any(a.key != b.key for a, b in contrast.pairs) and all(
        len(a.bots) == len(b.bots) and len(set(a.bots)) == len(set(b.bots)) == 1
        for a, b in contrast.pairs
    )


def _adapting(case: Case) -> Bot:
    """A rule of thumb may stop working under other rules, and skill would then seem worthless.

    So it gives way to the game's strong strategy. `graded` is made from that one.
    """
    bot, strong = case.bots[0], case.game.kinds.strong_strategy
    return bot if bot.name in (strong, GRADED) else Bot.parse(case.game, strong)


def _joined(case: Case, strategy: str, seat: int) -> Case:
    bots = [_adapting(case)] * len(case.bots)
    bots[seat - 1] = Bot.parse(case.game, strategy)
    return replace(case, bots=tuple(bots))


def side_sheets(
    runner: Runner,
    rows: Sequence[tuple[Row, Contrast]],
    symmetry: Symmetry,
    name: str,
    seat: int,
    margin: float,
) -> list[SideTable]:
    """Length, and what skill is worth, for each row's labels. `name` is that of the seat's rate."""
    first = rows[0][1].jobs[0]
    length, seed = first.case.game.measures[symmetry.length], first.seed
    alpha, outsider, lengths, skills = ALPHA / len(rows), symmetry.outsiders[0], [], []
    for labels, row in rows:
        games = min(row.games, MOST_GAMES // len(row.jobs) or 1)
        joined = [(_joined(a, outsider, seat), _joined(b, outsider, seat)) for a, b in row.pairs]
        lasting, skill = Paired(row.pairs, length, seed), Paired(joined, row.measure, seed)
        extend(runner, {lasting: games, skill: games})
        lengths.append(labels | lasting.figures(alpha, 0))
        among = ",".join(dict.fromkeys(_adapting(case).label for case, _ in row.pairs))
        skills.append(
            labels | {"outsider": outsider, "among": among} | skill.figures(alpha, margin)
        )
    rate = name.replace("_", " ")
    return [
        SideTable(
            title=f"Length: {length.meaning.lower()}",
            subject=symmetry.length.replace("_", " "),
            percent=[],
            rows=lengths,
        ),
        SideTable(
            title=f"What skill is worth: the {rate} of one weak outsider among players who adapt",
            subject=f"outsider's {rate}",
            percent=[name for name in (*FIGURES, *COLUMNS) if name in skills[0]],
            rows=skills,
        ),
    ]
