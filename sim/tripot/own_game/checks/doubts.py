"""What a game's file may say otherwise than its designer meant."""

import ast
from collections.abc import Iterator

from tripot.config.errors import unknown
from tripot.config.values import fold
from tripot.own_game.language.definition import Definition


def _gaps_in_players(definition: Definition) -> Iterator[str]:
    """Two numbers are the fewest and the most. More may be meant as a list."""
    given, players = definition.names["PLAYERS"], definition.players
    is_list = isinstance(given, range) or (not isinstance(given, int) and len(given) > 2)
    if is_list and set(given) != set(players):
        yield (
            f"PLAYERS is taken as every number from {players[0]} to {players[-1]}. Write "
            f"PLAYERS = {players[0]}, {players[-1]}, and pick among them with --players"
        )


def _texts_by_name(definition: Definition) -> dict[str, list[str]]:
    """All that each choice, the roles and each column of text can be."""
    found = {n: list(rule.limits) for n, rule in definition.settings.items() if rule.is_choice}
    if roles := definition.layout.roles:
        found[roles] = list(definition.layout.parts[roles].names)
    if deck := definition.deck:
        for name in (name for name, column in deck.sheet.columns.items() if column.holds is str):
            cells = (deck.as_in_code(card[name]) for card in deck.sheet.cards.values())
            found[name] = [*found.get(name, ()), *dict.fromkeys(cells)]
    return found


def _texts_never_met(definition: Definition) -> Iterator[str]:
    texts = _texts_by_name(definition)
    for node in definition.nodes if texts else ():
        if isinstance(node, ast.Compare):
            left = node.left.value if isinstance(node.left, ast.Subscript) else node.left
            name, other = getattr(left, "attr", ""), node.comparators[0]
            for text in (getattr(each, "value", 0) for each in getattr(other, "elts", [other])):
                if (
                    name in texts
                    and isinstance(text, str)
                    and fold(text)
                    and text not in texts[name]
                ):
                    yield f"line {node.lineno} compares with an {unknown(name, text, texts[name])}"


def doubts_about(definition: Definition) -> list[str]:
    found = (*_gaps_in_players(definition), *_texts_never_met(definition))
    return [f"{definition.name}: {doubt}" for doubt in found]
