"""Saying how good some weights are."""

from itertools import islice
from typing import Any

from tripot.config.values import changes_text, counted
from tripot.game.results.common_tables import SCORE
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot_strategies.generic.learned.trials import (
    HALF_WAY,
    LEARNED,
    RANDOM,
    is_better,
    measures_tried,
    trial_rows,
)
from tripot_strategies.generic.learned.weights import Weights

_MOST_NAMED = 3


def _beats(game: RefereedGame, weights: Weights, one: str, other: str) -> list[bool]:
    return is_better(game, weights.about["trials"], one, other)


def conditions(game: RefereedGame, weights: Weights) -> str:
    tried = weights.about["tried"]
    parts = [tried.get("mode"), counted(tried["players"], "player")]
    has_rivals = tried["players"] > 1 and not game.definition.is_cooperative
    among = f"in each seat against {tried['strategy']}" * has_rivals
    return ", ".join(filter(None, [*parts, among]))


def figures(game: RefereedGame, weights: Weights) -> str:
    rows, told = trial_rows(weights.about["trials"]), []
    for name, stem in zip(measures_tried(game), ("ci", "score"), strict=False):
        what, form = ("Mean scores", ".1f") if name == SCORE else ("Win rates", ".1%")
        ends = (
            [format(row[n] or 0, form) for n in (name, f"{stem}_low", f"{stem}_high")]
            for row in rows
        )
        each = (
            f"{row['strategy']} {a} [{b}, {c}]" for row, (a, b, c) in zip(rows, ends, strict=True)
        )
        told.append(f"{what}: {'; '.join(each)}.")
    return f"Tried in {rows[0]['games']:,} games ({conditions(game, weights)}). {' '.join(told)}"


def progress(game: RefereedGame, weights: Weights) -> str:
    if any(_beats(game, weights, LEARNED, HALF_WAY)):
        return (
            "It was still improving, so it may gain from more practice, such as learned@practice=3."
        )
    return "It was no longer improving, as far as these games show."


def is_best(game: RefereedGame, weights: Weights) -> bool:
    others = weights.about["trials"].keys() - {LEARNED, HALF_WAY}
    return all(_beats(game, weights, LEARNED, other)[0] for other in others)


def unmet(game: RefereedGame, weights: Weights, rules: Any, players: int) -> str | None:
    """A warning, if it has not practised some value of these rules."""
    met = weights.about["met"]
    new = {} if players in met["players"] else {"players": players}
    for name, value in rules.flat().items():
        new |= (
            {}
            if value in met["settings"].get(name, [game.rulebook.defaults.get(name)])
            else {name: value}
        )
    if not new:
        return None
    named = changes_text(dict(islice(new.items(), _MOST_NAMED))) + " and more" * (
        len(new) > _MOST_NAMED
    )
    return (
        f"learned has not practised with {named}, and may play badly there. Have it practise with "
        "tripot train and the same --set, --rules or --players, and use learned@weights=FILE.npz"
    )


def shortcoming(game: RefereedGame, weights: Weights) -> str | None:
    """What a study that it plays should warn of."""
    if not any(_beats(game, weights, LEARNED, RANDOM)):
        return (
            "learned has learnt nothing, and plays no better than random. If it seldom sees a win, "
            "give the game a score() that shows the way, or a @strategy for it to start from"
        )
    own = (name for name in weights.about["trials"] if name in game.definition.strategies)
    better = next((name for name in own if all(_beats(game, weights, name, LEARNED))), None)
    return (
        better
        and f"learned plays worse than {better}; give it more practice, such as learned@practice=3"
    )
