"""What a change of rules does move, where like players leave a seat's rate as it is."""

from collections.abc import Iterable, Sequence

from tripot.bots.strategy import Bot
from tripot.config.values import Row
from tripot.game.cases.audience import GRADED
from tripot.game.cases.case import Case
from tripot.running.runner import Runner
from tripot.stats.forecasts import COLUMNS
from tripot.stats.intervals import ALPHA
from tripot.stats.measures import Measure, Symmetry
from tripot.studies.common.results import ONLY_LUCK, SideTable
from tripot.studies.compare.contrasts import FIGURES, Contrast, Paired
from tripot.studies.pooling.series import extend

MOST_GAMES = 20_000
"""For each row of each sheet, and never more than the comparison's own row had."""


def _like_players(case: Case) -> bool:
    return len(set(case.bots)) == 1


def are_alike(contrast: Contrast) -> bool:
    """Whether both sides are the same number of like players, and differ in something else."""
    return any(a.key != b.key for a, b in contrast.pairs) and all(
        len(a.bots) == len(b.bots) and _like_players(a) and _like_players(b)
        for a, b in contrast.pairs
    )


def without_luck(row: Row, contrast: Contrast) -> Row:
    """One interval in twenty misses, but here the truth is known."""
    is_misled = contrast.measure.symmetry and are_alike(contrast) and "B is" in row["verdict"]
    return row | {"verdict": ONLY_LUCK} if is_misled else row


def luck_note(symmetry: Symmetry, name: str, cases: Iterable[Case], where: str) -> str:
    """`name` is that of the seat's rate. A user's own bot may play each seat in another way."""
    is_own = any(case.bots[0].strategy.source for case in cases)
    unless = ", unless your bot goes by its seat" * is_own
    return (
        f"{symmetry.claim}, so any difference in {name.replace('_', ' ')}{where} is luck{unless}."
    )


def immovable_note(measure: Measure, name: str, cases: Sequence[Case]) -> list[str]:
    """For a study that varies the rules, and has no other tables to show what they move."""
    if not ((symmetry := measure.symmetry) and all(map(_like_players, cases))):
        return []
    note = luck_note(symmetry, name, cases, " among the same number of them")
    return [f"{note} Try --measure {symmetry.length}, or other bots in some --seats."]


def _adapting(case: Case) -> Bot:
    """A rule of thumb may stop working under other rules, and skill would then seem worthless.

    So it gives way to the game's strong strategy. `graded` is made from that one.
    """
    bot, strong = case.bots[0], case.game.kinds.strong_strategy
    return bot if bot.name in (strong, GRADED) or bot.may_practise else Bot.parse(case.game, strong)


def _joined(case: Case, strategy: str, seat: int) -> Case:
    bots = [_adapting(case)] * len(case.bots)
    bots[seat - 1] = Bot.parse(case.game, strategy)
    return case.played_by(bots)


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
