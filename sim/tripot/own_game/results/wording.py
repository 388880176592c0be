"""How the results of a designer's game are put into words and figures."""

import re
from typing import Any

from tripot.config.values import capital
from tripot.game.results.common_tables import SCORE
from tripot.game.words.wording import Headline, Wording, title_for
from tripot.own_game.language.card_sheets import COPIES, NAME, key_of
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
    layout = definition.layout
    counts = {name: name.replace("_", " ") for name in layout.tallies}
    units = {f"mean_{unit}": unit for unit in (length_unit(definition), "moves")}
    endings = {f"ended_{key_of(name)}": name for name in definition.endings}
    scored = {"mean score": ("better", "worse") if layout.score_sign < 0 else ("worse", "better")}
    return Wording(
        title=title_for(definition.name),
        length=length_unit(definition),
        rivals=not definition.is_cooperative,
        names={name: f"mean number of {words}" for name, words in (units | counts).items()}
        | {name: f'share of the ending "{words}"' for name, words in endings.items()},
        headings={name: f"{words} a game" for name, words in counts.items()} | endings,
        directions={f"mean number of {unit}": ("shorter", "longer") for unit in units.values()}
        | (scored if layout.score else {})
        | ({"win rate": ("harder", "easier")} if definition.is_cooperative else {}),
        meanings={name: rule.meaning for name, rule in definition.settings.items()},
        headlines={
            **({SCORE: Headline(text="the mean score is {}")} if layout.score else {}),
            **{name: Headline(text=f"a game lasts {{}} {unit}") for name, unit in units.items()},
            "draw_rate": Headline(text="{} of games are drawn", percent=True),
            **{name: Headline(text=f"{{}} {words} a game") for name, words in counts.items()},
            **{
                name: Headline(text=f'{{}} of games end as "{words}"', percent=True)
                for name, words in endings.items()
            },
        },
    )
