"""A Rat is a suit and two sets of changes to the settings: its ability and its reward."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.settings import Settings
from tripot.config.values import flatten, fold, one_of, tidy, whole
from tripot.river_rats.names import suit_named
from tripot_evaluators.cards import SUIT_NAMES

PARTS = ("ability", "reward")
SUIT_WORDS = ("club", "diamond", "heart", "spade")
MAX_RATS = 24
MAX_STEP = 99
UNCHANGED = "unchanged"
"""The value of an entry that leaves a switch or a name as it is. For a number, that is 0."""
CLEARED = "none"
"""In place of a whole ability or reward."""

PUBLISHED = flatten(
    {
        "clubs": {
            "suit": "clubs",
            "ability": {"hidden_cards": +2},
            "reward": {"hidden_cards": -1},
        },
        "diamonds": {
            "suit": "diamonds",
            "ability": {"dealt_in_cards": +1},
            "reward": {"collective_size": +1},
        },
        "hearts": {
            "suit": "hearts",
            "ability": {"lost_round_debt": +1},
            "reward": {"debt_cleared": +1},
        },
        "spades": {
            "suit": "spades",
            "ability": {"face_down_cards": +1},
            "reward": {"market_size": +1},
        },
    }
)
SIZES = {
    f"{word}_{part}_size": entry
    for word in SUIT_WORDS
    for part in PARTS
    for entry in PUBLISHED
    if entry.startswith(f"{word}s.{part}.")
}
"""The published entry that each `_size` setting is another name for."""

_FIXED = {
    **dict.fromkeys(
        ("starting_hand_gap", "starting_debt", "starting_jokers"),
        "it is used once, before the first round",
    ),
    **dict.fromkeys(("aces_in_deck", "removed_ranks"), "the deck is made once, for the whole game"),
    "debt_is_cards": "the crew's Debt stays on the table from one fight to the next",
    "second_rat_debt_limit": "it is for a place in the order; use rat_debt_limit",
    **dict.fromkeys(
        ("rats", "rats_to_beat", "rats_in_box", *SIZES, *(n.removesuffix("_size") for n in SIZES)),
        "it says which Rats there are, and what they do",
    ),
}
_NAME = re.compile(r"[^\W\d_]\w{0,29}")


class Rat(NamedTuple):
    name: str
    suit: int
    ability: dict[str, Any]
    reward: dict[str, Any]


def rat_name(text: object) -> str:
    """In lower case. Any name of a suit stands for its published Rat."""
    name = tidy(text).casefold()
    with suppress(InputError):
        return suit_named(name, "k")
    if not _NAME.fullmatch(name) or name in ("all", "none"):
        raise InputError(
            f'a Rat cannot be called "{name[:40]}": a name is one word of up to 30 letters, '
            'digits or _, with no hyphen (that parts an order), and neither "all" nor "none"'
        )
    return name


def may_change(name: str) -> bool:
    """Whether an ability or a reward may change this setting."""
    return name.partition(".")[0] not in _FIXED


def _changed_setting(model: Any, key: str) -> str:
    table, dot, entry = key.partition(".")
    table = one_of("setting", table, model.model_fields)
    if not may_change(table):
        raise InputError(f"{table} cannot change between fights: {_FIXED[table]}")
    default = model.model_fields[table].default
    names = flatten({table: default})
    return one_of("setting", f"{table}.{model.entry_name(entry)}" if dot else table, names)


def entry_key(model: type[Settings], key: str) -> str:
    """The usual spelling of `NAME.suit`, `NAME.PART` or `NAME.PART.SETTING`."""
    name, part, setting = [*key.split(".", 2), "", ""][:3]
    with located(f"rats.{key[:80]}".rstrip(".")):
        if not part:
            raise InputError("name a part of a Rat, as in rats.hearts.ability.hidden_cards")
        name, part = rat_name(name), one_of("part of a Rat", part, ("suit", *PARTS))
        if setting and part == "suit":
            raise InputError('a suit is one word, as in suit = "spades"')
        return f"{name}.{part}.{_changed_setting(model, setting)}" if setting else f"{name}.{part}"


def setting_in(key: str) -> str:
    """The setting that an entry changes, if any."""
    return [*key.split(".", 2), ""][2]


def no_change(model: type[Settings], key: str) -> Any:
    """The value at which an entry of an ability or a reward does nothing."""
    default = model.model_fields[setting_in(key).partition(".")[0]].default
    return 0 if type(default) is int else UNCHANGED


def read_entry(model: type[Settings], key: str, value: Any) -> Any:
    with located(f"rats.{key}"):
        if key.split(".")[1] == "suit":
            return suit_named(str(value), "k")
        if not setting_in(key):
            if fold(value) not in (CLEARED, "{}"):
                raise InputError(f'give it "{CLEARED}", or set one entry: rats.{key}.SETTING')
            return CLEARED
        if fold(value) == UNCHANGED:
            return no_change(model, key)
        if no_change(model, key) == UNCHANGED:
            table, dot, entry = setting_in(key).partition(".")
            read = model.read_field(table, {entry: value} if dot else value)
            return read[entry] if dot else read
        if abs(step := whole(value)) > MAX_STEP:
            raise InputError(f"a change must be from -{MAX_STEP} to {MAX_STEP}, not {step}")
        return step


def read_entries(model: type[Settings], given: Mapping[str, Any]) -> dict[str, Any]:
    """In one order, and with no entry that does nothing, unless it undoes a published one."""
    own = {k: v for k, v in flatten(given).items() if k not in PUBLISHED or v is not PUBLISHED[k]}
    keys = {entry_key(model, key): value for key, value in own.items()}
    entries = PUBLISHED | {key: read_entry(model, key, value) for key, value in keys.items()}
    names = sorted(
        {key.partition(".")[0] for key in entries}, key=lambda n: (n not in SUIT_NAMES, n)
    )
    if len(names) > MAX_RATS:
        raise InputError(f"there are {len(names)} Rats; the limit is {MAX_RATS}")
    for name in names:
        if f"{name}.suit" not in entries:
            raise InputError(
                f'the new Rat "{name}" needs a suit, as in rats.{name}.suit = "spades"; '
                f"the other Rats are {', '.join(n for n in names if f'{n}.suit' in entries)}"
            )
        if name in SUIT_NAMES and entries[f"{name}.suit"] != name:
            raise InputError(f'the Rat "{name}" keeps its suit; give a new Rat another name')

    def matters(key: str) -> bool:
        if key in PUBLISHED or not setting_in(key):
            return key in PUBLISHED or key.endswith(".suit")
        return entries[key] != no_change(model, key)

    def place(key: str) -> tuple[int, bool, str]:
        return names.index(key.partition(".")[0]), bool(setting_in(key)), key

    return {key: entries[key] for key in sorted(filter(matters, entries), key=place)}


def sized_entries(settings: Any) -> dict[str, Any]:
    """The entries, with each `_size` that is not at its default in the place of its number."""
    entries = dict(settings.rats)
    for name, key in SIZES.items():
        if (size := getattr(settings, name)) == abs(PUBLISHED[key]):
            continue
        if entries[key] != PUBLISHED[key]:
            raise InputError(
                f"{name} is the number of a published effect, which these rules replace; "
                f"leave it out, and set the entries of rats.{key.rpartition('.')[0]}"
            )
        entries[key] = size if PUBLISHED[key] > 0 else -size
    return entries


def box_of(settings: Any) -> list[Rat]:
    """The Rats that a game may meet, by suit. A part that is switched off is empty."""
    entries = sized_entries(settings)
    names = [key.partition(".")[0] for key in entries if key.endswith(".suit")]
    with located("rats_in_box"):
        picked = [one_of("Rat", name, [*names, "all"]) for name in settings.rats_in_box]

    def rat(name: str) -> Rat:
        suit = SUIT_NAMES.index(entries[f"{name}.suit"])
        parts: dict[str, dict[str, Any]] = {part: {} for part in PARTS}
        for key, value in entries.items():
            owner, part = key.split(".")[:2]
            is_change = setting_in(key) and (value or value is False)
            if owner == name and is_change and getattr(settings, f"{SUIT_WORDS[suit]}_{part}"):
                parts[part][setting_in(key)] = value
        return Rat(name, suit, **parts)

    box = [rat(name) for name in names if name in picked or "all" in picked]
    return sorted(box, key=lambda each: each.suit)
