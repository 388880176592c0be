"""Plays the move whose resulting position a small network, trained by self-play, values most."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from tripot.bots.seat import Player
from tripot.bots.strategy import Strategy, StrategySettings
from tripot.config.settings import Attachment, setting
from tripot.river_rats.engine.legal import list_moves
from tripot.river_rats.engine.moves import Move
from tripot.river_rats.engine.state import Rules, View
from tripot.river_rats.kinds import narrow
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import entry_address
from tripot_evaluators.jit.structs import scratch
from tripot_strategies.river_rats.learned.gaps import known_gap
from tripot_strategies.river_rats.learned.judging import Judge, rate_moves
from tripot_strategies.river_rats.learned.network import Network
from tripot_strategies.river_rats.learned.shipped import shipped_digest, shipped_for
from tripot_strategies.river_rats.learned.weights import gap_in_training, weights_in


def _checked_file(path: Any) -> Attachment:
    file = Attachment.read(path)
    weights_in(file)
    return file


class LearnedSettings(StrategySettings):
    weights: Annotated[Attachment | None, BeforeValidator(_checked_file)] = setting(
        None, "A file from tripot train, in place of the weights that ship"
    )


@kernel
def choose(view: View, rules: Rules, player: Player) -> Move:
    judge = scratch(Judge)
    list_moves(view, rules, judge.moves)
    if narrow(view, rules, player, judge.moves) == 1:
        return judge.moves.items[0]
    return rate_moves(view, rules, player, judge)


def rate_address() -> int:
    """For other strategies, which then need not compile the network into themselves."""
    return entry_address(rate_moves, View, Rules, Player, Judge)


def prepare(rules: Any, players: int, settings: LearnedSettings) -> tuple[Network]:
    return (weights_in(settings.weights or shipped_for(rules)).network,)


def caution(rules: Any, players: int, settings: LearnedSettings) -> str | None:
    if gap := gap_in_training(settings.weights or shipped_for(rules), rules, players):
        return (
            f"learned {gap} and may play them badly; "
            "check with search, or fine-tune it with tripot train"
        )
    return None if settings.weights else known_gap(rules, players)


def leans_on(settings: LearnedSettings) -> dict[str, Any]:
    return {} if settings.weights else {"shipped_weights": shipped_digest()}


def train(options: Any) -> Any:
    from tripot_strategies.river_rats.learned import train_command

    return train_command.train(options)


STRATEGY = Strategy(
    "A small network, trained by self-play",
    2,
    choose,
    LearnedSettings,
    prepare,
    caution,
    leans_on,
    train=train,
)
