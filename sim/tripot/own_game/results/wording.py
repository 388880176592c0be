"""How the results of a designer's game are put into words and figures."""

import re
from typing import Any

from tripot.config.values import capital
from tripot.game.words.wording import Headline, Wording, title_for
from tripot.own_game.language.card_sheets import COPIES, NAME
from tripot.own_game.language.deck import ADDED, DROPPED, ORDER, Deck
from tripot.own_game.language.definition import Definition
from tripot.own_game.results.tables import length_unit


def _verb(cell: str) -> str:
    """Points are, and a bonus is."""
    return "are" if re.search("[^sui]s$", cell) and cell != f"*.{COPIES}" else "is"


def _of_cards(deck: Deck) -> dict[str, Any]:
    """A clause for each column, and the names that are not plain from their keys."""
    words = {key: key.replace("_", " ").strip() for key in deck.sheet.columns}
    cells = {f"*.{key}": f"{{key}}'s {column}" for key, column in words.items()}
    cells[f"*.{COPIES}"] = "{key}'s number of copies"
    clauses = {cell: f"{subject} {_verb(cell)} {{}}" for cell, subject in cells.items()} | {
        ADDED: "the cards gain {}",
        DROPPED: "the cards lose {}",
        ORDER: "the cards are in another order",
    }
    names = ((card, own[NAME]) for card, own in deck.sheet.cards.items())
    return {
        "names": {f"{deck.name}.{cell}": subject for cell, subject in cells.items()},
        "rules": {f"{deck.name}.{entry}": clause for entry, clause in clauses.items()}
        | {deck.name: "the cards are those of {}"},
        "keys": {card: name for card, name in names if name != capital(card.replace("_", " "))},
    }


def wording_of(definition: Definition) -> Wording:
    wording = _without_cards(definition)
    cards = _of_cards(definition.deck) if definition.deck else {"names": {}}
    return wording.model_copy(update=cards | {"names": wording.names | cards["names"]})


def _without_cards(definition: Definition) -> Wording:
    counts = {name: name.replace("_", " ") for name in definition.layout.tallies}
    return Wording(
        title=title_for(definition.name),
        length=length_unit(definition),
        rivals=not definition.is_cooperative,
        names={
            name: f"mean number of {words}"
            for name, words in ({"mean_moves": "moves"} | counts).items()
        },
        headings={name: f"{words} a game" for name, words in counts.items()},
        directions={"mean number of moves": ("shorter", "longer")}
        | ({"win rate": ("harder", "easier")} if definition.is_cooperative else {}),
        meanings={name: rule.meaning for name, rule in definition.settings.items()},
        headlines={
            "mean_moves": Headline(text="a game lasts {} moves"),
            "draw_rate": Headline(text="{} of games are drawn", percent=True),
            **{name: Headline(text=f"{{}} {words} a game") for name, words in counts.items()},
        },
    )
