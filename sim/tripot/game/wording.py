"""How a game's results are put into words and figures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wording:
    title: str
