"""How the results of a designer's game are put into words and figures."""

import re

from tripot.game.wording import Wording
from tripot.own_game.definition import Definition


def wording_of(definition: Definition) -> Wording:
    return Wording(re.sub(r"[-_]", " ", definition.name.removesuffix(".py")).title())
