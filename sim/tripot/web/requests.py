"""What the page may ask, and how much. No request holds a path or a strategy's own text."""

import base64
import binascii
import re
from typing import Annotated, Any

from pydantic import Field

from tripot.config.errors import InputError
from tripot.config.rulebook import Rulebook, Variant
from tripot.config.settings import Settings
from tripot.config.values import Row
from tripot.game.options import MAX_PLAYERS
from tripot.studies.common.options import IN_LINE_AIMS

MAX_REQUEST_BYTES = 4 << 20
MAX_CHANGES = 500
MAX_TEXT = 1000
MAX_SEARCH_MINUTES = 10
MY_PLAYTESTERS = "my playtesters"
SCREENS = {"calibrate": "Playtesters", "balance": "Targets", "checkup": "Checkup"}
_USUAL_SKILL = 60
_MAX_AUDIENCE = 100_000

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


def check_changes(changes: Row) -> None:
    """The limits of `OfRules`, in a designer's words."""
    if len(changes) > MAX_CHANGES:
        raise InputError(f"the page's limit is {MAX_CHANGES} changes")
    if any(isinstance(value, str) and len(value) > MAX_TEXT for value in changes.values()):
        raise InputError(f"the page's limit for a value is {MAX_TEXT:,} characters")
    OfRules.read_field("changes", changes)


class Form(OfRules):
    """It takes changes that are past the limits, to say so beside them."""

    changes: dict[str, Any] = Field({}, max_length=2 * MAX_CHANGES)
    players: Count
    latest: str = ""
    """The change that was just made. It is dropped if it only sets a value back."""
    scope: Words = ""
    """The mode whose values are shown, or none for those that all modes share."""


class Naming(Form):
    key: Words


class OfPlayers(OfRules):
    players: Count
    who: Words
    """A bot or an audience, by the label that the catalogue gave it, or MY_PLAYTESTERS."""
    skill: Count = _USUAL_SKILL
    playtesters: str = Field("", max_length=_MAX_AUDIENCE)
    """The text of their audience file, which the browser keeps."""


class Forecast(OfPlayers):
    stage: Count = 0


class Targets(OfPlayers):
    targets: dict[Words, Words] = Field({}, max_length=100)
    """By mode, as `--target` takes them."""
    tolerance: Words | None = None
    each: bool = False
    even: Words | None = None
    max_changes: Count | None = None
    minutes: float = Field(3, gt=0, le=MAX_SEARCH_MINUTES)

    @property
    def brings_in_line(self) -> bool:
        return self.even in IN_LINE_AIMS

    @property
    def is_for_every_size(self) -> bool:
        return self.each or self.even == "players"

    def aims(self) -> Row:
        """As options of `balance`."""
        aims = self.model_dump(include={"tolerance", "even", "max_changes"}, exclude_none=True)
        if self.targets:
            aims["target"] = self.targets.get("") or self.targets
        return aims | ({"each": "players"} if self.each else {})


class Deal(OfRules):
    mode: Words | None = None
    opening: Words | None = None
    """What the lot starts with, as the form lists it. By default, it is drawn."""
    seats: list[Words] = Field(min_length=1, max_length=MAX_PLAYERS)
    roles: list[Words] = Field([], max_length=MAX_PLAYERS)
    skill: Count = _USUAL_SKILL
    hints: bool = False


class Upload(OfGame):
    name: Words
    data: str
    """The file's bytes in Base64, so that any encoding of text arrives whole."""

    @property
    def plain_name(self) -> str:
        """With its suffix, and nothing else that the request chose."""
        return "playtests" + "".join(re.findall(r"\.[a-z]{1,5}\Z", self.name.lower()))

    @property
    def content(self) -> bytes:
        try:
            return base64.b64decode(self.data, validate=True)
        except (binascii.Error, ValueError):
            raise InputError(f"{self.name} did not arrive whole") from None


class Playtests(OfRules):
    players: Count = 2
    log: Upload | None = None
    rates: dict[Words, Words] = Field({}, max_length=100)
    """By mode, as `--rates` takes them."""


class OfWork(OfGame):
    kind: Words


class Stop(OfWork):
    keep_best: bool = False


class Download(OfWork):
    file: Words


class Lobby(OfGame):
    source: Words | None = None
    """The key of an upload of records. While it is open, it is listed in place of the server's."""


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
