"""River Rats' settings as a form: grouped as the rulebook is, with a section for each Rat."""

from typing import Any

from tripot.game.words.form import Addition, Section, entries, plain
from tripot.river_rats.rats import (
    MAX_STEP,
    PARTS,
    PUBLISHED,
    SIZES,
    SUIT_WORDS,
    may_change,
    setting_in,
)
from tripot.river_rats.rules import RULEBOOK, RiverRatsSettings
from tripot.river_rats.wording import effects_told
from tripot_evaluators.cards import SUIT_NAMES

_GROUPS = {
    "The Rat's hand": "face_up_cards hidden_cards extra_hidden_cards rat_has_wild rat_wins_ties",
    "Debt and the stake": "crew_debt_limit rat_debt_limit second_rat_debt_limit starting_debt "
    "opening_stake raise_size lost_round_debt debt_cleared crew_keeps_debt rat_debt_carries "
    "debt_is_cards",
    "Hands and the Market": "hand_size starting_hand_gap open_hands market_size market_cap "
    "instant_top_up first_seat_leads",
    "The collective hand": "collective_size dealt_in_cards face_down_cards least_winning_hand "
    "flush_beats_full_house flush_top_card_only",
    "Suit actions and Ace powers": "club_action diamond_action heart_action spade_action "
    "club_power diamond_power heart_power spade_power club_power_cards solo_stocks "
    "swap_played_card",
    "Jokers": "jokers starting_jokers joker_kind removal_cards remove_hidden remove_again "
    "bust_debt joker_before_face_down wild_chosen_twice prediction_or_better",
    "The deck": "aces_in_deck removed_ranks",
}
_SIZE_OF = {entry: size for size, entry in SIZES.items()}


def _first_change(name: str) -> Any:
    """Some value at which an effect does something."""
    default = RULEBOOK.defaults[name]
    if type(default) is int:
        return 1
    return next(choice for choice in RiverRatsSettings.allowed(name) if choice != default)


def _new_effects(rules: RiverRatsSettings, rat: str, part: str) -> Addition:
    names = (name for name in RULEBOOK.defaults if may_change(name) and "." not in name)
    choices = [
        (RULEBOOK.meaning_of(name), f"rats.{rat}.{part}.{name}", _first_change(name))
        for name in names
        if f"{rat}.{part}.{name}" not in rules.rats
    ]
    return Addition(f"Add to its {part}", choices)


def _rat(rules: RiverRatsSettings, name: str) -> Section:
    is_new = name not in SUIT_NAMES
    fields = {f"rats.{name}.suit": ""} if is_new else {}
    for part in PARTS:
        if not is_new:
            fields[f"{SUIT_WORDS[SUIT_NAMES.index(name)]}_{part}"] = f"It has its {part}"
        for key, value in rules.rats.items():
            if key in _SIZE_OF and value == PUBLISHED[key] and key.startswith(f"{name}.{part}."):
                fields[_SIZE_OF[key]] = ""
            elif key.startswith(f"{name}.{part}."):
                told = (
                    effects_told({setting_in(key): value}) if value != 0 or value is False else ""
                )
                told = told or f"no change to {setting_in(key)}"
                fields[f"rats.{key}"] = f"{part.capitalize()}: {told}"
    return Section(
        f"The Rat {name}" if is_new else f"The {name.removesuffix('s').capitalize()} Rat",
        fields,
        "An ability holds while it is fought, and a reward once it is beaten.",
        [_new_effects(rules, name, part) for part in PARTS],
        f"rats.{name}." * is_new,
    )


def sections(rules: RiverRatsSettings) -> list[Section]:
    rats = [key.partition(".")[0] for key in rules.rats if key.endswith(".suit")]
    new_rat = Addition("Add a Rat", [(suit, "rats.{}.suit", suit) for suit in SUIT_NAMES])
    asked = "The pattern that each rank of prediction card asks for."
    return [
        *(Section(title, plain(names)) for title, names in _GROUPS.items()),
        Section("Predictions", entries(rules.predictions, "predictions"), asked, is_grid=True),
        Section("The box of Rats", plain("rats_to_beat rats_in_box"), additions=[new_rat]),
        *(_rat(rules, name) for name in rats),
    ]


def allowed(name: str) -> list[Any]:
    """Of a Rat's entry, a number is a change to the setting, and may be negative."""
    if not name.startswith("rats."):
        return RiverRatsSettings.allowed(name)
    if not (changed := setting_in(name.removeprefix("rats."))):
        return list(SUIT_NAMES)
    choices = RiverRatsSettings.allowed(changed)
    return [-MAX_STEP, MAX_STEP] if type(choices[0]) is int else choices
