"""How the results of a designer's game are put into words and figures."""

from tripot.game.words.wording import Headline, Wording, title_for
from tripot.own_game.language.definition import Definition
from tripot.own_game.results.tables import length_unit


def wording_of(definition: Definition) -> Wording:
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
