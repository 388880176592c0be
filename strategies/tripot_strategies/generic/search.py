"""Plays each move on to the end in many worlds that agree with its view.

All moves meet the same worlds. Each time their number has doubled, the worse half of the moves is
dropped (sequential halving: Karnin, Koren and Somekh, 2013).
"""

import re
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from tripot.bots.seat import FAILED, Player
from tripot.bots.strategy import Bot, Strategy, StrategySettings, for_any_game
from tripot.config.settings import Whole, setting
from tripot.game.engine import MAX_MOVES, Moves, Opaque
from tripot.game.playouts import plan_rollouts
from tripot.game.rollouts import Rollouts, RolloutScratch, play_on
from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.calls import call, is_raised
from tripot_evaluators.jit.structs import Array, Struct, copy_into, new, scratch, struct_at
from tripot_evaluators.rng import below, next_word, split

_FINALISTS = 2
_FEWEST_WORLDS = 8
"""No move is dropped on fewer."""


class Plan(Rollouts):
    worlds: int
    narrow: int  # for a player with `never` or `always`: the address of the game's kernel


class Contest(Struct):
    moves: Moves
    scores: Annotated[Array, int, MAX_MOVES]


@inlined
def _shuffle(contest: Contest, player: Player) -> None:
    """So that a tie goes to no move in particular."""
    items = contest.moves.items
    for place in range(contest.moves.length):
        other = below(player, place + 1)
        items[place], items[other] = items[other], items[place]
        contest.scores[place] = 0


@inlined
def _sort(contest: Contest) -> None:
    items, scores = contest.moves.items, contest.scores
    for place in range(1, contest.moves.length):
        while place and scores[place] > scores[place - 1]:
            items[place], items[place - 1] = items[place - 1], items[place]
            scores[place], scores[place - 1] = scores[place - 1], scores[place]
            place -= 1


@inlined
def _next_cut(moves: int, worlds: int) -> int:
    """The worlds after which these moves are halved, so that the finalists get them all."""
    while moves > _FINALISTS and worlds >= 2 * _FEWEST_WORLDS:
        moves, worlds = (moves + 1) // 2, worlds // 2
    return worlds


@kernel
def choose(view: Opaque, rules: Opaque, player: Player) -> int:
    contest, work, plan = scratch(Contest), scratch(RolloutScratch), scratch(Rollouts)
    moves, worlds = contest.moves, struct_at(player.knowledge, Plan).worlds
    call(player.list_moves, view, rules, moves)
    narrow = struct_at(player.knowledge, Plan).narrow
    if narrow:
        call(narrow, view, rules, player, moves)
    if moves.length == 1:
        return moves.items[0]
    copy_into(struct_at(player.knowledge, Plan), plan)
    plan.seat, plan.guide.stop = player.seat, player.stop
    _shuffle(contest, player)
    stream = next_word(player)
    for world in range(worlds):
        for place in range(moves.length):
            score = play_on(plan, work, view, rules, split(stream, world), moves.items[place])
            if score == FAILED or is_raised(player.stop):
                return FAILED
            contest.scores[place] += score
        if world + 1 >= _next_cut(moves.length, worlds):
            _sort(contest)
            moves.length = (moves.length + 1) // 2
    return moves.items[0]


@for_any_game
def strategy_for(game: Any) -> Strategy:
    def read_guide(text: Any) -> Bot | None:
        """A guide's own settings follow colons, as in `hold:at=25`."""
        if text is None or isinstance(text, Bot):
            return text
        guide = Bot.parse(game, re.sub(r":(?=\w+=)", "@", str(text)))
        return None if guide.label == "random" else guide

    named = PlainSerializer(lambda guide: guide.label if guide else "random")

    class Settings(StrategySettings):
        worlds: Whole = setting(256, "The budget: the most worlds drawn for one choice", 1, 10**6)
        guide: Annotated[Any, PlainValidator(read_guide), named] = setting(
            None, "The strategy that plays each move on (default random)"
        )

    def prepare(rules: Any, players: int, settings: Settings) -> tuple[Plan, Any]:
        plan, (rollouts, alive) = new(Plan), plan_rollouts(game, settings.guide, rules, players)
        copy_into(rollouts, plan)
        plan.worlds = settings.worlds
        if settings.never or settings.always:
            plan.narrow = game.kinds.sieve.narrow_address
        return plan, alive

    summary = "Plays each move on in many possible worlds"
    return Strategy(summary, 1, choose, Settings, prepare, generic=True)
