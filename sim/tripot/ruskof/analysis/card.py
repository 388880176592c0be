"""`tripot solve ruskof --card`: the pocket card in words."""

import itertools
import textwrap
from collections.abc import Iterator

from tripot.config.errors import InputError
from tripot.config.values import Row
from tripot.game.results.findings import Findings
from tripot.ruskof.engine.moves import KEPT_DICE
from tripot.ruskof.rules import NAME, RULEBOOK, RuskofSettings
from tripot.ruskof.solver.card import Card, Lead, best_card, chance_of_paying
from tripot.ruskof.solver.challenge import Challenge
from tripot.ruskof.solver.keep_lists import KeepList
from tripot_evaluators.combinations import NAMES, PLAIN_NUMBERS

_WIDTH, _CELL_WIDTH = 78, 32
_SHORTEST_SPAN, _MOST_VALUES = 3, 8
_COLUMNS = ("role", "when", "stop", "keep_early", "keep")
_LEADING = {"when": "After", "stop": "Stop on", "keep": "Otherwise keep"}
_FOLLOWING = {
    "when": "Leader has",
    "keep_early": "Keep, with 2+ throws left",
    "keep": "Keep, for the last throw",
}
_FOLLOWER_STOPS = {
    "tap": "followers tap to stop",
    "free": "followers stop freely",
    "exact": "followers never stop early",
}
_HOW_TO_FOLLOW = {
    "tap": "WHEN YOU FOLLOW, never tap: keeping the same dice again is just as good.",
    "free": "WHEN YOU FOLLOW, stop as soon as you beat the leader.",
    "exact": "WHEN YOU FOLLOW",
}


def _listed(keeps: KeepList) -> str:
    return " ".join(KEPT_DICE[kept] or "none" for kept in keeps)


def _stops(lead: Lead, settings: RuskofSettings) -> str:
    """Worst first. Three or more in a row are given by their ends."""
    parts, is_stop = [], dict(zip(NAMES, lead.stops, strict=True))
    for stops, group in itertools.groupby(settings.ranking[::-1], is_stop.get):
        names = list(group) if stops else []
        parts += names if len(names) < _SHORTEST_SPAN else [f"{names[0]} to {names[-1]}"]
    return ", ".join(parts) or "nothing"


def _rows(card: Card, settings: RuskofSettings) -> Iterator[Row]:
    for throws, lead in enumerate(card.leads, 1):
        stop, keep = _stops(lead, settings), _listed(lead.keeps)
        yield {"role": "leader", "when": f"throw {throws}", "stop": stop, "keep": keep}
    for reply in card.replies:
        ends = dict.fromkeys(settings.ranking[::-1][reply.ranks[end]] for end in (0, -1))
        yield {
            "role": "follower",
            "when": " to ".join(ends),
            "stop": "once ahead" if settings.follower_stop == "free" else None,
            "keep_early": _listed(reply.early) if settings.max_throws > 2 else None,
            "keep": _listed(reply.last),
        }


def _cell(text: str) -> list[str]:
    """A span stays on one line."""
    lines = textwrap.wrap(text.replace(" to ", "\0to\0"), _CELL_WIDTH)
    return [line.replace("\0", " ") for line in lines]


def _table(rows: list[Row], role: str, headings: dict[str, str]) -> list[str]:
    rows = [row for row in rows if row["role"] == role]
    names = [name for name in headings if rows[0][name]]
    cells = ([_cell(row[name]) for name in names] for row in (headings, *rows))
    lines = [list(line) for row in cells for line in itertools.zip_longest(*row, fillvalue="")]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]


def _ranking(settings: RuskofSettings) -> str:
    """Worst first, as the tables go. The plain numbers are cut short if they are as usual."""
    plain = NAMES[:PLAIN_NUMBERS]
    short = f"the plain numbers {plain[0]} to {plain[-1]}"
    return ", ".join(settings.ranking[::-1]).replace(", ".join(plain), short)


def _own_values(settings: RuskofSettings) -> str:
    usual = RULEBOOK.open().rules().values
    own = [f"{name} is worth {n}" for name, n in settings.values.items() if n != usual[name]]
    if own[_MOST_VALUES:]:
        return " The combinations are worth other numbers of tokens than usual."
    return f" {', '.join(own)}." * bool(own)


def _house_rules(settings: RuskofSettings) -> str:
    return (
        f"Your rules: a pot of {settings.pot}, up to {settings.max_throws} throws, "
        f"{_FOLLOWER_STOPS[settings.follower_stop]}, {'' if settings.fair_play else 'no '}fair "
        f"play, and the {settings.next_leader} leads.{_own_values(settings)} "
        f"From worst to best: {_ranking(settings)}."
    )


def _cost(chance: float, settings: RuskofSettings) -> str:
    basis = "This is exact for two players."
    if settings.charge_throws > 1:
        basis = (
            "This is exact for two players, after a charge of one throw each: the card and the "
            "figure leave out your charge's rethrows."
        )
    return (
        f"WHAT IT COSTS. Against a perfect player you pay for {chance:.1%} of sessions, where "
        f"perfect play pays for 50%. {basis} With more at the table, the card is only a guide."
    )


def _story(rows: list[Row], chance: float, settings: RuskofSettings) -> list[str]:
    def fill(text: str) -> list[str]:
        return textwrap.wrap(text, _WIDTH)

    blocks = [
        ["RUSKOF POCKET CARD: what to keep in the décharge", *fill(_house_rules(settings))],
        fill(
            "Read a list from the left, keep the first entry that your dice hold, and throw the "
            'rest. With "41 1 none" and the dice 631, you keep the 1.'
        ),
        ["WHEN YOU LEAD", *_table(rows, "leader", _LEADING)],
        [*fill(_HOW_TO_FOLLOW[settings.follower_stop]), *_table(rows, "follower", _FOLLOWING)],
        fill(_cost(chance, settings)),
    ]
    return [line for block in blocks for line in (*block, "")][:-1]


def pocket_card(settings: RuskofSettings) -> Findings:
    if settings.max_throws == 1:
        raise InputError("with max_throws=1 nobody has a choice, so there is no card to make")
    challenge = Challenge(settings)
    card = best_card(challenge)
    chance = chance_of_paying(card, challenge)
    rows = [{name: row.get(name) for name in _COLUMNS} for row in _rows(card, settings)]
    return Findings.of(
        "card",
        rows,
        game=NAME,
        exact=settings.charge_throws == 1,
        story=_story(rows, chance, settings),
        loss_chance=chance,
        rules=settings.model_dump(mode="json"),
    )
