"""A designer's game at a compiled table."""

from typing import Any

import numpy as np

from tripot.bots.strategy import Bot
from tripot.game.cases.case import Case, PlayedGame
from tripot.game.cases.driver import DEALT_AGAIN
from tripot.game.cases.lineup import Lineup
from tripot.own_game.engine.entries import LOOP
from tripot.own_game.engine.referee import Referee
from tripot.own_game.language.definition import read_definition
from tripot.own_game.language.descriptions import Names
from tripot.own_game.language.settings import EDITION
from tripot.user_code.source import Source
from tripot_evaluators.jit.structs import address_of, words_of

_SHOW_IT = (
    "A search deals again at random all that its player does not know. If your code counts on what "
    "the players have learnt about a hidden card or number, tell Tripot with show() or hint()."
)


class RefereedGame(PlayedGame):
    """As much of it as its checks and its matches need."""

    loop, luck_name = LOOP, "own"
    source: Source

    def __init__(self, source: Source, name: str) -> None:
        self.source, self.name, self.version = source, name, source.digest
        self.definition = definition = read_definition(source, name)
        self.rulebook, self.players = definition.rulebook, definition.players
        self.default_strategy = next(iter(definition.strategies), self.default_strategy)
        self.referee = Referee(definition)
        self.has_score, self.shows_cards = (
            bool(definition.layout.score),
            definition.layout.is_tracked,
        )
        if any(definition.layout.secrets(self.players[-1])):
            self.on_imagining = _SHOW_IT if definition.layout.is_tracked else DEALT_AGAIN

    def random_case(self, rules: Any, players: int, roles: str = "") -> Case:
        lineup = Lineup((Bot(self, "random"),) * players)
        return Case(self, EDITION, rules, lineup, {}, {"roles": roles}, str(players))

    def arrange(self, table: Any, case: Case) -> None:
        layout, players, rules = self.definition.layout, len(case.bots), table.rules
        roles = [None if role == "any" else role for role in case.setup.get("roles", "").split(",")]
        first, secrets = layout.first_words(players, roles), list(layout.secrets(players))
        np.asarray(words_of(table.setup))[: len(first)] = first
        table.setup.settings = self.referee.settings.address_of(case.rules)
        rules.line, rules.own_counts = self.referee.ways.address, len(layout.counts)
        rules.count_places[: len(layout.counts)] = list(layout.counts.values())
        rules.first_score, rules.score_sign = layout.first_score, layout.score_sign
        rules.has_rivals = not self.definition.is_cooperative
        rules.choices = layout.fields["_choices"].place if layout.has_choices else 0
        rules.has_secrets = bool(secrets) or layout.has_choices
        rules.secret_count, rules.secrets[: len(secrets)] = len(secrets), secrets

    def look_closer(self, table: Any) -> bool:
        """Compiled code knows no lines, so a game that fails is played again with care."""
        was_careful, table.rules.careful = table.rules.careful, True
        return not was_careful

    def situation(self, table: Any) -> tuple[int, str]:
        game = self.referee.board_at(address_of(table.game.position))
        parts = Names(self.definition).of_parts(game)
        heading = f"After {game.moves_made:,} moves, with player {game.seat + 1} to move:"
        return game.seat, "\n".join(
            f"  {line}" for line in [heading, *map(": ".join, parts.items())]
        )
