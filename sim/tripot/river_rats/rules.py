"""Every number and switch of River Rats, its modes and its editions."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, field_validator, model_validator

from tripot.config.errors import InputError
from tripot.config.rulebook import Changes
from tripot.config.settings import Settings, Switch, Whole, named, setting
from tripot.config.values import fold, one_of, several
from tripot.river_rats.fights import PLACES, fights_of
from tripot.river_rats.rats import (
    PARTS,
    PUBLISHED,
    SIZES,
    SUIT_WORDS,
    rat_name,
    read_entries,
    setting_in,
    sized_entries,
)
from tripot.river_rats.rulebook import RatsRulebook
from tripot_evaluators.cards import HAND_NAMES, RANK_ALIASES, RANK_LETTERS

NAME = "river-rats"
MAX_PLAYERS = 4
JOKER_KINDS = ("wild", "remove", "push")
PATTERNS = ("none", *HAND_NAMES[1:])
_PATTERN_ALIASES = {
    **dict.fromkeys(("aucun", "aucune"), "none"),
    **dict.fromkeys(("one-pair", "paire"), "pair"),
    **dict.fromkeys(("two-pairs", "double-paire", "deux-paires"), "two-pair"),
    **dict.fromkeys(("three-of-a-kind", "brelan"), "trips"),
    **dict.fromkeys(("suite", "quinte"), "straight"),
    "couleur": "flush",
    **dict.fromkeys(("full", "main-pleine"), "full-house"),
    **dict.fromkeys(("four-of-a-kind", "carre"), "quads"),
    "quinte-flush": "straight-flush",
}
_HAND_ALIASES = _PATTERN_ALIASES | dict.fromkeys(("none", "carte-haute"), HAND_NAMES[0])

_PREDICTIONS = {
    **dict.fromkeys("2345", "straight"),
    **dict.fromkeys("6789", "flush"),
    **dict.fromkeys("TJQ", "full-house"),
    "K": "quads",
    "A": "straight-flush",
}


def _ranks(given: Any) -> list[str]:
    words = [word for item in several(given) for word in str(item).split()]
    if list(map(fold, words)) == ["none"]:
        return []
    ranks = {one_of("rank", RANK_ALIASES.get(fold(word), word), RANK_LETTERS) for word in words}
    if ranks & {"A", "K"}:
        raise InputError("the Aces are the players and the Kings the Rats, so both must stay")
    return sorted(ranks, key=RANK_LETTERS.index, reverse=True)


def _rat_names(given: Any) -> list[str]:
    names = several(given)
    return ["all"] if "all" in map(fold, names) else sorted(set(map(rat_name, names)))


class RiverRatsSettings(Settings):
    face_up_cards: Whole = setting(5, "Cards dealt face up to the Rat", 0, 20)
    hidden_cards: Whole = setting(2, "Hidden cards dealt to the Rat", 0, 12)
    extra_hidden_cards: Whole = setting(0, "Hidden cards that the mode adds", -12, 12)
    hand_size: Whole = setting(3, "Cards that a player fills the hand to", 1, 8)
    starting_hand_gap: Whole = setting(1, "How far short of full the first hands are dealt", 0, 8)
    market_size: Whole = setting(3, "The Market's normal size", 0, 10)
    market_cap: Whole = setting(6, "The most cards that the Market holds", 0, 10)
    collective_size: Whole = setting(5, "Cards that complete the collective hand", 5, 8)
    crew_debt_limit: Whole = setting(5, "Debt at which the crew has lost", 1, 30)
    rat_debt_limit: Whole = setting(5, "Debt at which a Rat is beaten", 1, 30)
    second_rat_debt_limit: Whole = setting(0, "The second Rat's own limit; 0 for the same", 0, 30)
    starting_debt: Whole = setting(0, "The crew's Debt at the start", 0, 29)
    opening_stake: Whole = setting(1, "The stake when a round starts", 1, 10)
    raise_size: Whole = setting(1, "Debt that a raise adds to the stake", 1, 5)
    dealt_in_cards: Whole = setting(0, "Cards dealt into the collective hand to open it", 0, 4)
    face_down_cards: Whole = setting(0, "How many of a round's first cards are face down", 0, 4)
    lost_round_debt: Whole = setting(0, "Debt for a lost round, on top of the stake", 0, 5)
    debt_cleared: Whole = setting(0, "Debt that the crew loses as the next Rat comes out", 0, 10)
    rat_has_wild: Switch = setting(False, "The Rat also holds a wild card")
    least_winning_hand: Annotated[str, named("hand", HAND_NAMES, _HAND_ALIASES)] = setting(
        HAND_NAMES[0], "The crew cannot win a round with less", *HAND_NAMES
    )

    jokers: Whole = setting(2, "Jokers in the game", 0, 8)
    starting_jokers: Whole = setting(0, "How many of them are usable from the start", 0, 8)
    joker_kind: Annotated[str, named("kind of Joker", JOKER_KINDS)] = setting(
        "wild", "What a Joker does", *JOKER_KINDS
    )
    removal_cards: Whole = setting(2, "Hidden cards dealt after a Joker removes one", 1, 4)
    remove_hidden: Switch = setting(True, "A Joker may remove a hidden card")
    remove_again: Switch = setting(True, "Several Jokers may remove cards in one round")
    bust_debt: Whole = setting(1, "Debt for a bust", 0, 5)
    predictions: dict[str, Annotated[str, named("pattern", PATTERNS, _PATTERN_ALIASES)]] = setting(
        _PREDICTIONS, "The pattern that each rank of prediction card asks for", *PATTERNS
    )
    prediction_or_better: Switch = setting(False, "Any better hand meets a prediction too")

    club_action: Switch = setting(True, "Clubs: put a card from the hand in the Market")
    diamond_action: Switch = setting(True, "Diamonds: swap a collective card with the hand")
    heart_action: Switch = setting(True, "Hearts: raise the stake")
    spade_action: Switch = setting(True, "Spades: discard from the hand or the Market")
    club_power: Switch = setting(True, "Ace of clubs: put several cards in the Market")
    diamond_power: Switch = setting(True, "Ace of diamonds: swap a collective card with the Market")
    heart_power: Switch = setting(True, "Ace of hearts: turn up a hidden card, then raise or not")
    spade_power: Switch = setting(True, "Ace of spades: discard any number of cards")
    club_power_cards: Whole = setting(2, "Cards that the Ace of clubs may put there", 1, 6)

    club_ability: Switch = setting(True, "Club Rats have their ability: more hidden cards")
    diamond_ability: Switch = setting(True, "Diamond Rats have theirs: a card dealt in")
    heart_ability: Switch = setting(True, "Heart Rats have theirs: a lost round costs more")
    spade_ability: Switch = setting(True, "Spade Rats have theirs: a card face down")
    club_ability_size: Whole = setting(2, "Hidden cards that the Club Rat adds", 0, 8)
    diamond_ability_size: Whole = setting(1, "Cards that the Diamond Rat deals in", 0, 4)
    heart_ability_size: Whole = setting(1, "Debt that the Heart Rat adds", 0, 5)
    spade_ability_size: Whole = setting(1, "Cards that the Spade Rat has face down", 0, 4)

    club_reward: Switch = setting(True, "Club Rats give their reward: fewer hidden cards")
    diamond_reward: Switch = setting(True, "Diamond Rats give theirs: a larger collective hand")
    heart_reward: Switch = setting(True, "Heart Rats give theirs: Debt cleared")
    spade_reward: Switch = setting(True, "Spade Rats give theirs: a larger Market")
    club_reward_size: Whole = setting(1, "Hidden cards that the Club reward takes away", 0, 8)
    diamond_reward_size: Whole = setting(1, "Collective cards that the Diamond reward adds", 0, 3)
    heart_reward_size: Whole = setting(1, "Debt that the Heart reward clears", 0, 10)
    spade_reward_size: Whole = setting(1, "Market cards that the Spade reward adds", 0, 5)

    open_hands: Switch = setting(False, "Everyone sees every hand")
    rat_wins_ties: Switch = setting(True, "The Rat wins a perfect tie")
    aces_in_deck: Switch = setting(False, "The players' Aces are shuffled into the deck")
    first_seat_leads: Switch = setting(False, "The first player opens every round")
    solo_stocks: Switch = setting(True, "Alone, Clubs deal to the Market from the deck")
    instant_top_up: Switch = setting(True, "The Market is topped up at once, not after the turn")
    swap_played_card: Switch = setting(False, "A swap may take out the card just played")
    joker_before_face_down: Switch = setting(False, "A Joker turn may precede a face-down card")
    rat_debt_carries: Switch = setting(False, "A beaten Rat's excess Debt passes to the next")
    crew_keeps_debt: Switch = setting(True, "The crew keeps its Debt when a Rat falls")

    debt_is_cards: Switch = setting(False, "Debt is made of cards, which stay out of play")
    flush_top_card_only: Switch = setting(False, "Flushes compare their top card only")
    wild_chosen_twice: Switch = setting(False, "A wild Joker is chosen apart for the prediction")
    flush_beats_full_house: Switch = setting(False, "A flush ranks above a full house")
    removed_ranks: Annotated[list[str], BeforeValidator(_ranks)] = setting(
        [], "Ranks that are taken out of the game, such as 2 and 3"
    )

    rats_to_beat: Whole = setting(2, "Rats that the crew must beat in turn", 1, len(PLACES))
    rats_in_box: Annotated[list[str], BeforeValidator(_rat_names)] = setting(
        ["all"], "The Rats that they are drawn from, by name"
    )
    rats: dict[str, Any] = setting(
        PUBLISHED, "Each Rat's suit, and the changes that its ability and its reward make"
    )

    @field_validator("rats")
    @classmethod
    def _read_rats(cls, given: dict[str, Any]) -> dict[str, Any]:
        return read_entries(cls, given)

    @staticmethod
    def entry_name(rank: str) -> str:
        return RANK_ALIASES.get(fold(rank), rank)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for small, large in (("market_size", "market_cap"), ("starting_jokers", "jokers")):
            if getattr(self, small) > getattr(self, large):
                raise InputError(
                    f"{small} ({getattr(self, small)}) is above {large} ({getattr(self, large)})"
                )
        if self.starting_debt >= self.crew_debt_limit:
            raise InputError("starting_debt must be below crew_debt_limit")
        fights_of(self)
        return self

    def check_deck(self, players: int) -> None:
        fights_of(self).check_deck(players)


def _each_suit(*parts: str) -> list[str]:
    return [f"{suit}_{part}" for part in parts for suit in SUIT_WORDS]


RULEBOOK = RatsRulebook(
    game=NAME,
    model=RiverRatsSettings,
    editions={
        "retail": {},
        "plain-deck": {
            "debt_is_cards": True,
            "flush_top_card_only": True,
            "wild_chosen_twice": True,
        },
    },
    modes={
        "intro": dict.fromkeys(_each_suit("power", "ability", "reward"), False),
        "normal": {},
        "advanced": {"extra_hidden_cards": 1, "joker_kind": "remove"},
        "expert": {"extra_hidden_cards": 2, "joker_kind": "push"},
    },
    mode_aliases={
        "easy": "intro",
        **dict.fromkeys(("debutant", "decouverte", "initiation", "introduction"), "intro"),
        "normale": "normal",
        **dict.fromkeys(("avance", "avancee"), "advanced"),
        "experte": "expert",
    },
)

ABLATIONS: dict[str, Changes] = {
    **{name: {name: False} for name in _each_suit("action", "power", "ability", "reward")},
    "jokers": {"jokers": 0, "starting_jokers": 0},
}


def ablations(rules: RiverRatsSettings) -> dict[str, Changes]:
    """Besides those: each entry that is a designer's own, and each such ability or reward whole."""
    own: dict[str, Changes] = {}
    for key in rules.rats:
        if setting_in(key) and key not in PUBLISHED:
            part = ".".join(key.split(".")[:2])
            if sum(other.startswith(f"{part}.") for other in _in_force(rules)) > 1:
                own[f"rats.{part}"] = {f"rats.{part}": "none"}
            own[f"rats.{key}"] = {f"rats.{key}": RULEBOOK.unset_value(f"rats.{key}")}
    return ABLATIONS | own


def _in_force(rules: RiverRatsSettings) -> dict[str, Any]:
    return {k: v for k, v in sized_entries(rules).items() if setting_in(k) and (v or v is False)}


def even_order_knobs(rules: RiverRatsSettings) -> dict[str, tuple[Any, ...]]:
    """The sizes of the published effects that are left, and each other number of a Rat."""
    replaced = [size for size, key in SIZES.items() if rules.rats[key] != PUBLISHED[key]]
    knobs = {size: values for size, values in KNOBS["orders"].items() if size not in replaced}
    for key, value in rules.rats.items():
        if type(value) is int and value not in (0, PUBLISHED.get(key)):
            knobs[f"rats.{key}"] = (value - 1, value, value + 1)
    return knobs


KNOBS: dict[str, dict[str, tuple[Any, ...]]] = {
    "target": {
        "face_up_cards": (4, 5, 6),
        "hidden_cards": (0, 1, 2, 3, 4),
        "market_size": (2, 3, 4, 5),
        "crew_debt_limit": (4, 5, 6, 7),
        "rat_debt_limit": (3, 4, 5, 6),
        "starting_jokers": (0, 1, 2),
    },
    "orders": {
        f"{part}_size": (0, 1, 2, 3) if part.startswith(("club", "heart")) else (0, 1, 2)
        for part in _each_suit(*PARTS)
    },
    "players": {
        "hand_size": (2, 3, 4),
        "market_size": (2, 3, 4),
        **dict.fromkeys((*_each_suit("power"), "solo_stocks", "open_hands"), (False, True)),
    },
}
