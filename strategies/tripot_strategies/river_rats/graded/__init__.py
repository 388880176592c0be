"""One scale of skill: `learned`, falling short in a human way by as much as its skill calls for."""

from typing import Annotated, Any

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy
from tripot.config.settings import named, setting
from tripot.game.cases.audience import MIXED
from tripot.river_rats.engine.legal import list_moves
from tripot.river_rats.engine.moves import Move
from tripot.river_rats.engine.state import Rules, View
from tripot.river_rats.kinds import narrow
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import address_of, new, scratch, struct_at
from tripot_strategies.generic.skill import SkillSettings
from tripot_strategies.river_rats import learned
from tripot_strategies.river_rats.graded.scale import STYLES, flaw_for
from tripot_strategies.river_rats.graded.styles import Grade, flawed_move
from tripot_strategies.river_rats.learned.gaps import known_gap
from tripot_strategies.river_rats.learned.judging import Judge
from tripot_strategies.river_rats.learned.shipped import shipped_digest, shipped_for
from tripot_strategies.river_rats.learned.weights import gap_in_training, weights_in


class GradedSettings(SkillSettings):
    style: Annotated[str, named("style", (MIXED, *STYLES))] = setting(
        MIXED, "How it falls short; mixed draws one way for each game", MIXED, *STYLES
    )


@kernel
def choose(view: View, rules: Rules, player: Player) -> Move:
    judge = scratch(Judge)
    list_moves(view, rules, judge.moves)
    if narrow(view, rules, player, judge.moves) == 1:
        return judge.moves.items[0]
    return flawed_move(view, rules, player, judge, struct_at(player.knowledge, Grade))


def prepare(rules: Any, players: int, settings: GradedSettings) -> tuple[Grade, Any]:
    grade, network = new(Grade), weights_in(shipped_for(rules)).network
    grade.network, grade.rate = address_of(network), learned.rate_address()
    grade.style = STYLES.index(settings.style) if settings.style in STYLES else len(STYLES)
    grade.flaws[:] = [flaw_for(style, settings.skill) for style in STYLES]
    return grade, network


def caution(rules: Any, players: int, settings: GradedSettings) -> str | None:
    gap = gap_in_training(shipped_for(rules), rules, players)
    return f"graded {gap} and may play below its skill" if gap else known_gap(rules, players)


def leans_on(settings: GradedSettings) -> dict[str, Any]:
    flaws = [flaw_for(style, settings.skill) for style in STYLES]
    return {"learned": learned.STRATEGY.version, "weights": shipped_digest(), "flaws": flaws}


STRATEGY = Strategy(
    "Wins `skill` per cent of two-player normal games, and errs as people do",
    1,
    choose,
    GradedSettings,
    prepare,
    caution,
    leans_on,
)
