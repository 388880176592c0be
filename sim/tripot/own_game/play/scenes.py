"""What one viewer sees of a designer's game, as plain data and as lines of text."""

import itertools
from typing import Any

from tripot.config.values import Row, listed
from tripot.game.play.match import ALL_SHOWN, ONLOOKER
from tripot.own_game.engine.stepper import Stepper
from tripot.own_game.language.declarations import Cards, Numbers, Roles
from tripot.own_game.language.layout import viewers_of
from tripot.own_game.language.piles import Piles
from tripot.own_game.language.tracking import ALL_SEATS, is_ruled_out

_UNKNOWN = "?"


def _piles_of(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Piles) else [value]


class Scene:
    def __init__(self, stepper: Stepper, viewer: int) -> None:
        self._board, self._names = stepper.board, stepper.names
        self._parts = stepper.game.definition.layout.parts
        self._viewer = {ALL_SHOWN: 0, ONLOOKER: ALL_SEATS}.get(viewer, 1 << max(0, viewer))

    def _possible(self, part: Any) -> list[int]:
        """What an unknown card of a part might be, for all that anyone can count."""
        if isinstance(part, Numbers):
            return list(range(part.secret[0], part.secret[1] + 1)) if part.secret else []
        if part.dice:
            return list(range(1, part.dice + 1))
        alike = (n for n, p in self._parts.items() if isinstance(p, Cards) and p.kind == part.kind)
        piles = (pile for name in alike for pile in _piles_of(getattr(self._board, name)))
        return sorted(set(itertools.chain(*piles)))

    def _hinted(self, part: Any, mark: int) -> str | None:
        """What is told of an unknown card, by the shorter list."""
        cards = self._possible(part) if mark & ~ALL_SEATS else []
        out, left = ([c for c in cards if is_ruled_out(mark, c) == is_out] for is_out in (1, 0))
        told = listed(self._names.of_pile(part, out if len(out) < len(left) else left), "or")
        return f"{_UNKNOWN} ({'not ' * (len(out) < len(left))}{told})" if out else None

    def _cards(self, part: Any, pile: Any, viewers: int) -> list[str | None]:
        marks = [pile._mark_at(place) | viewers for place in range(len(pile))]
        is_known = [mark & self._viewer == self._viewer for mark in marks]
        names = iter(self._names.of_pile(part, list(itertools.compress(pile, is_known))))
        known = zip(is_known, marks, strict=True)
        return [next(names) if knows else self._hinted(part, mark) for knows, mark in known]

    def _part(self, name: str, part: Any) -> Row:
        """A pile is a list of its cards' names, with None for the back of one."""
        value, shown = getattr(self._board, name), {"name": name.replace("_", " ")}
        if isinstance(part, Cards):
            piles = enumerate(_piles_of(value))
            cards = [self._cards(part, pile, viewers_of(part, seat)) for seat, pile in piles]
            return shown | ({"by_seat": cards} if part.each_seat else {"value": cards[0]})
        if isinstance(part, Numbers) and part.secret:
            return shown | {"by_seat": [text or _UNKNOWN for text in self._cards(part, value, 0)]}
        is_by_seat = isinstance(part, Numbers | Roles)
        return shown | ({"by_seat": list(value)} if is_by_seat else {"value": value})

    @property
    def parts(self) -> list[Row]:
        return [self._part(name, part) for name, part in self._parts.items()]

    @property
    def lines(self) -> dict[str, str]:
        """Each part in words. One that every seat has is given seat by seat."""
        lines = {}
        for part in self.parts:
            if "by_seat" in part:
                for seat, value in enumerate(part["by_seat"], 1):
                    lines[f"{part['name']} of player {seat}"] = spelt(value)
            else:
                lines[part["name"]] = spelt(part["value"])
        return lines


def spelt(value: Any) -> str:
    if not isinstance(value, list):
        return str(value).lower() if isinstance(value, bool) else str(value)
    runs = itertools.groupby(value, lambda name: name is None)
    told = (f"{len(list(run))} hidden" if is_back else ", ".join(run) for is_back, run in runs)
    return ", ".join(told) or "none"


def changes(before: dict[str, str], after: dict[str, str]) -> list[str]:
    """Of a pile that has grown, only the new cards."""
    return [
        f"{name} gains {text.removeprefix(old)}" if text.startswith(old) else f"{name}: {text}"
        for name, text in after.items()
        if (old := f"{before[name]}, ") != f"{text}, "
    ]
