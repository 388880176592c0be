"""A bot for any designer's game: a small network that teaches itself by playing against itself."""

from contextlib import suppress
from functools import lru_cache, partial
from typing import Annotated, Any

from pydantic import BeforeValidator

from tripot.bots.strategy import Strategy, StrategySettings, for_any_game
from tripot.config.errors import InputError, RunError
from tripot.config.settings import Attachment, Number, setting
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot_strategies.generic.learned import train_command, verdicts
from tripot_strategies.generic.learned.kept import Course, kept_weights
from tripot_strategies.generic.learned.player import choose, knowledge_of
from tripot_strategies.generic.learned.practice import VERSION
from tripot_strategies.generic.learned.weights import Weights, read_weights

_weights_in = lru_cache(maxsize=8)(read_weights)


def _checked(game: RefereedGame, path: Any) -> Attachment | None:
    file = None if path is None else Attachment.read(path)
    if file and _weights_in(file).about["code"] != game.version:
        raise InputError(
            f"{file.path} was trained on another game, or before an edit to {game.name} or its "
            "files; run tripot train again, which goes on from it"
        )
    return file


@for_any_game
@lru_cache(maxsize=16)
def strategy_for(game: RefereedGame) -> Strategy:
    class Settings(StrategySettings):
        weights: Annotated[Attachment | None, BeforeValidator(lambda p: _checked(game, p))] = (
            setting(None, "A file from tripot train, in place of its usual practice")
        )
        practice: Number = setting(1.0, "How much it practises, in times the usual", 0.001, 100)

    def course_of(settings: Settings) -> Course:
        return Course(game, settings.syllabus, settings.practice)

    def weights_of(settings: Settings) -> Weights:
        given = settings.weights
        return _weights_in(given) if given else kept_weights(course_of(settings))

    def prepare(rules: Any, players: int, settings: Settings) -> tuple[Any, ...]:
        return knowledge_of(game.definition, weights_of(settings).network, rules, players)

    def caution(rules: Any, players: int, settings: Settings) -> str | None:
        weights = weights_of(settings)
        return verdicts.shortcoming(game, weights) or verdicts.unmet(game, weights, rules, players)

    def leans_on(settings: Settings) -> dict[str, Any]:
        return {} if settings.weights else {"course": course_of(settings).digest}

    def is_best(settings: Settings, at_once: bool) -> bool:
        with suppress(RunError):  # It may find a fault that the designer's own bots never meet.
            is_ready = not at_once or course_of(settings).is_kept
            return is_ready and verdicts.is_best(game, weights_of(settings))
        return False

    return Strategy(
        "A small network that teaches itself, in about a minute",
        VERSION,
        choose,
        Settings,
        prepare,
        caution,
        leans_on,
        train=partial(train_command.train, game),
        practise=weights_of,
        is_best=is_best,
    )
