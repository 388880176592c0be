"""Plays each move on to the end in many worlds that agree with its view.

All moves meet the same worlds. Each time their number has doubled, the worse half of the moves is
dropped (sequential halving: Karnin, Koren and Somekh, 2013). With a guide, the guide's own move is
made unless another does clearly better, since the best of many moves in few worlds is mostly luck.
"""

import re
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from tripot.bots.seat import Player, Role
from tripot.bots.strategy import Bot, Strategy, StrategySettings, for_any_game
from tripot.config.settings import Whole, setting
from tripot.game.kernel.engine import MAX_LEGAL_MOVES, Moves, Opaque
from tripot.game.kernel.rollouts import Rollouts, RolloutScratch, begin_world, finish_world, play_on
from tripot.game.play.move_odds import plan_rollouts
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.calls import call, is_raised
from tripot_evaluators.jit.structs import Array, Struct, copy_into, new, scratch, struct_at
from tripot_evaluators.rng import below, next_word, split, uniform

_FINALISTS = 2
_FEWEST_WORLDS = 8
"""No move is dropped on fewer."""
_CLEARLY = 1.5
"""In standard errors."""
_WORLDS_OF_A_REPLY = 4
_NO_MOVE = -2
_POINTS_A_RESULT = 2.0**23
"""More than any score, which so only parts moves that win as often."""


class Plan(Rollouts):
    worlds: int
    share: float  # of its choices that it searches; the guide makes the others
    narrow: int  # for a player with `never` or `always`: the address of the game's kernel
    points: int  # in a game that has them: the addresses of its kernels
    was_shown: int


class Contest(Struct):
    moves: Moves
    usual: int  # the guide's move, which is not among them
    scores: Annotated[Array, float, MAX_LEGAL_MOVES]  # less those of the usual move
    squares: Annotated[Array, float, MAX_LEGAL_MOVES]


@inlined
def _shuffle(contest: Contest, player: Player) -> None:
    """So that a tie goes to no move in particular."""
    items = contest.moves.items
    for place in range(contest.moves.length):
        other = below(player, place + 1)
        items[place], items[other] = items[other], items[place]
        contest.scores[place] = contest.squares[place] = 0


@inlined
def _sort(contest: Contest) -> None:
    items, scores, squares = contest.moves.items, contest.scores, contest.squares
    for place in range(1, contest.moves.length):
        while place and scores[place] > scores[place - 1]:
            items[place], items[place - 1] = items[place - 1], items[place]
            scores[place], scores[place - 1] = scores[place - 1], scores[place]
            squares[place], squares[place - 1] = squares[place - 1], squares[place]
            place -= 1


@inlined
def _next_cut(moves: int, worlds: int) -> int:
    """The worlds after which these moves are halved, so that the finalists get them all."""
    while moves > _FINALISTS and worlds >= 2 * _FEWEST_WORLDS:
        moves, worlds = (moves + 1) // 2, worlds // 2
    return worlds


@inlined
def guides_move(guide: Role, view: Opaque, rules: Opaque, player: Player) -> int:
    """The guide takes the seat for a moment, with its memory and its luck."""
    own = scratch(Role)
    copy_into(player, own)
    copy_into(guide, player)
    move = call(player.decide, view, rules, player)
    copy_into(own, player)
    return move


@inlined
def _set_apart(contest: Contest, usual: int) -> None:
    """A move that the player is denied is none of the contest's."""
    moves, kept = contest.moves, 0
    for place in range(moves.length):
        if moves.items[place] != usual:
            moves.items[kept] = moves.items[place]
            kept += 1
    contest.usual, moves.length = usual if kept < moves.length else _NO_MOVE, kept


@inlined
def _worth(plan: Plan, work: RolloutScratch, result: int) -> float:
    """Of the game that has just been played on."""
    if result == FAILED or not plan.points:
        return result
    return result * _POINTS_A_RESULT + call(plan.points, work, plan.seat)


@compiled
def _reply(plan: Plan, work: RolloutScratch, rules: Opaque, luck: int) -> int:
    """The best move in an imagined game, by a small search from what its player then knows."""
    view, inner = struct_at(call(plan.hooks.look, work, rules), Opaque), scratch(RolloutScratch)
    best, most = FAILED, 0.0
    for place in range(call(plan.hooks.list_moves, view, rules, work.moves)):
        move, total = work.moves.items[place], 0.0
        for world in range(_WORLDS_OF_A_REPLY):
            result = play_on(plan, inner, view, rules, split(luck, world), move)
            if result == FAILED:
                return FAILED
            total += _worth(plan, inner, result)
        if place == 0 or total > most:
            best, most = move, total
    return best


@inlined
def _try(
    plan: Plan, work: RolloutScratch, view: Opaque, rules: Opaque, luck: int, move: int
) -> int:
    """Random play would waste a look at a card, so a player who acts on one at once searches."""
    if not plan.was_shown:
        return play_on(plan, work, view, rules, luck, move)
    seat = begin_world(plan, work, view, rules, luck, move)
    if seat == plan.seat and call(plan.was_shown, work, seat):
        move = _reply(plan, work, rules, luck)
        if move == FAILED:
            return FAILED
        seat = call(plan.hooks.step, work, rules, move)
    return finish_world(plan, work, rules, seat)


@compiled
def _best(contest: Contest, plan: Plan, view: Opaque, rules: Opaque, player: Player) -> int:
    work, moves, has_usual = scratch(RolloutScratch), contest.moves, contest.usual != _NO_MOVE
    _shuffle(contest, player)
    stream = next_word(player)
    for world in range(plan.worlds):
        luck = split(stream, world)
        usual = play_on(plan, work, view, rules, luck, contest.usual) if has_usual else 0
        par = _worth(plan, work, usual) if has_usual else 0
        for place in range(moves.length):
            result = _try(plan, work, view, rules, luck, moves.items[place])
            if min(result, usual) == FAILED or is_raised(player.stop):
                return FAILED
            score = _worth(plan, work, result)
            contest.scores[place] += score - par
            contest.squares[place] += (score - par) ** 2
        if world + 1 >= _next_cut(moves.length, plan.worlds):
            _sort(contest)
            moves.length = (moves.length + 1) // 2
    is_clear = contest.scores[0] > _CLEARLY * contest.squares[0] ** 0.5
    return moves.items[0] if is_clear or not has_usual else contest.usual


@kernel
def choose(view: Opaque, rules: Opaque, player: Player) -> int:
    contest, plan = scratch(Contest), scratch(Plan)
    copy_into(struct_at(player.knowledge, Plan), plan)
    plan.seat, plan.guide.stop = player.seat, player.stop
    usual = guides_move(plan.guide, view, rules, player) if plan.guide.decide else _NO_MOVE
    if usual == FAILED or (plan.share < 1 and uniform(player) >= plan.share):
        return usual
    call(player.list_moves, view, rules, contest.moves)
    if plan.narrow:
        call(plan.narrow, view, rules, player, contest.moves)
    if contest.moves.length == 1:
        return contest.moves.items[0]
    _set_apart(contest, usual)
    return _best(contest, plan, view, rules, player) if contest.moves.length else usual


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
        plan.worlds, plan.share = settings.worlds, 1
        if game.has_score:
            plan.points = game.loop.address_by_seat(game.loop.points)
        if game.shows_cards and not settings.guide:
            plan.was_shown = game.loop.address_by_seat(game.loop.was_shown)
        if settings.never or settings.always:
            plan.narrow = game.kinds.sieve.narrow_address
        return plan, alive

    def guides(settings: Any) -> list[str]:
        guide = getattr(settings, "guide", None)
        return [guide.name if guide else "random"]

    summary = "Plays each move on in many possible worlds"
    return Strategy(summary, 1, choose, Settings, prepare, generic=True, search_guides=guides)
