"""What the page may ask, and how much. No request holds a path or a strategy's own text."""

import base64
import binascii
from typing import Annotated, Any

from pydantic import Field

from tripot.config.errors import InputError
from tripot.config.rulebook import Rulebook, Variant
from tripot.config.settings import Settings
from tripot.game.options import MAX_PLAYERS

MAX_REQUEST_BYTES = 4 << 20
MAX_CHANGES = 500
MAX_TEXT = 1000
_USUAL_SKILL = 60

Words = Annotated[str, Field(max_length=MAX_TEXT)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Single = bool | int | Annotated[float, Field(allow_inf_nan=False)] | Words
Value = Single | Annotated[list[Single], Field(max_length=100)]


class Nothing(Settings):
    pass


class OfGame(Settings):
    game: Words


class OfRules(OfGame):
    edition: Words | None = None
    changes: dict[Words, Value] = Field({}, max_length=MAX_CHANGES)
    """As `--set` takes them, with the latest last."""

    def variant(self, book: Rulebook, changes: dict[str, Any] | None = None) -> Variant:
        return book.open(self.edition).changed(self.changes if changes is None else changes)


class Form(OfRules):
    players: Count
    scope: Words = ""
    """The mode whose values are shown, or none for those that all modes share."""


class Forecast(OfRules):
    players: Count
    who: Words
    """A bot or an audience, by the label that the catalogue gave it."""
    skill: Count = _USUAL_SKILL
    stage: Count = 0


class Deal(OfRules):
    mode: Words | None = None
    opening: Words | None = None
    """What the lot starts with, as the form lists it. By default, it is drawn."""
    seats: list[Words] = Field(min_length=1, max_length=MAX_PLAYERS)
    skill: Count = _USUAL_SKILL
    hints: bool = False


class Upload(OfGame):
    name: Words
    data: str
    """The file's bytes in Base64, so that any encoding of text arrives whole."""

    @property
    def content(self) -> bytes:
        try:
            return base64.b64decode(self.data, validate=True)
        except (binascii.Error, ValueError):
            raise InputError(f"{self.name} did not arrive whole") from None


class OfTable(Settings):
    id: Words


class AtStep(OfTable):
    step: Count
    """The moves that the page has seen. A request from an older position does nothing."""


class Move(AtStep):
    move: Words


class OfRecord(OfGame):
    source: Words
    """`file` for the server's file of records, or the key of an upload."""
    number: Count


class Analysis(OfTable):
    seat: Count = 0
