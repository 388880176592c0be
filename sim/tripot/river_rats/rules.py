"""Every number and switch of River Rats, its modes and its editions."""

from typing import Annotated, Self

from pydantic import model_validator

from tripot.config.errors import InputError
from tripot.config.rulebook import Changes, Rulebook
from tripot.config.settings import Settings, Switch, Whole, named, setting
from tripot.config.values import fold
from tripot_evaluators.cards import HAND_CARDS, HAND_NAMES, RANK_ALIASES

NAME = "river-rats"
MAX_PLAYERS = 4
SUIT_WORDS = ("club", "diamond", "heart", "spade")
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

_PREDICTIONS = {
    **dict.fromkeys("2345", "straight"),
    **dict.fromkeys("6789", "flush"),
    **dict.fromkeys("TJQ", "full-house"),
    "K": "quads",
    "A": "straight-flush",
}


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

    club_ability: Switch = setting(True, "The Club Rat has more hidden cards")
    diamond_ability: Switch = setting(True, "The Diamond Rat deals into the collective hand")
    heart_ability: Switch = setting(True, "The Heart Rat makes a lost round cost more")
    spade_ability: Switch = setting(True, "The Spade Rat has the round opened face down")
    club_ability_size: Whole = setting(2, "Hidden cards that the Club Rat adds", 0, 8)
    diamond_ability_size: Whole = setting(1, "Cards that the Diamond Rat deals in", 0, 4)
    heart_ability_size: Whole = setting(1, "Debt that the Heart Rat adds", 0, 5)
    spade_ability_size: Whole = setting(1, "Cards that the Spade Rat has face down", 0, 4)

    club_reward: Switch = setting(True, "Beating the Club Rat leaves fewer hidden cards")
    diamond_reward: Switch = setting(True, "Beating the Diamond Rat grows the collective hand")
    heart_reward: Switch = setting(True, "Beating the Heart Rat clears some of the crew's Debt")
    spade_reward: Switch = setting(True, "Beating the Spade Rat grows the Market")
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
    rat_debt_carries: Switch = setting(False, "The first Rat's excess Debt passes to the second")
    crew_keeps_debt: Switch = setting(True, "The crew keeps its Debt when the first Rat falls")

    debt_is_cards: Switch = setting(False, "Debt is made of cards, which stay out of play")
    flush_top_card_only: Switch = setting(False, "Flushes compare their top card only")
    wild_chosen_twice: Switch = setting(False, "A wild Joker is chosen apart for the prediction")

    @staticmethod
    def entry_name(rank: str) -> str:
        return RANK_ALIASES.get(fold(rank), rank)

    def size_of(self, part: str) -> int:
        """The size of an ability or a reward, such as `club_ability`: 0 if it is switched off."""
        return getattr(self, f"{part}_size") if getattr(self, part) else 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        hidden = self.hidden_cards + self.extra_hidden_cards
        first_rat = 1 + self.face_up_cards + max(0, hidden)
        second_rat = 2 + self.face_up_cards + max(0, hidden - self.size_of("club_reward"))
        if (fewest := min(first_rat, second_rat)) < HAND_CARDS:
            raise InputError(
                f"the Rat could hold only {fewest} cards, and a poker hand needs five; "
                "raise face_up_cards or hidden_cards"
            )
        for small, large in (("market_size", "market_cap"), ("starting_jokers", "jokers")):
            if getattr(self, small) > getattr(self, large):
                raise InputError(
                    f"{small} ({getattr(self, small)}) is above {large} ({getattr(self, large)})"
                )
        if self.starting_debt >= self.crew_debt_limit:
            raise InputError("starting_debt must be below crew_debt_limit")
        return self

    def check_deck(self, players: int) -> None:
        """Refuse rules under which a round might not be set up, or a player have no card."""
        deck = 52 - 2 - (0 if self.aces_in_deck else players)
        hidden = self.hidden_cards + self.extra_hidden_cards + self.size_of("club_ability")
        rat = self.face_up_cards + max(0, hidden)
        collective = self.collective_size + self.size_of("diamond_reward")
        held = self.hand_size - min(1, self.starting_hand_gap)
        debt = raises = 0
        if self.debt_is_cards:
            rat_limit = max(self.rat_debt_limit, self.second_rat_debt_limit)
            debt = self.crew_debt_limit - 1 + rat_limit - 1 + self.opening_stake - 1
            raises = (collective - 1) * self.raise_size
        removals = self.jokers * (self.removal_cards - 1) if self.joker_kind == "remove" else 0
        out = rat + 1 + debt + (players - 1) * held
        to_set_up = out + held + self.market_cap + self.size_of("diamond_ability")
        to_play = out + removals + raises + collective
        for needed, fault in (
            (to_set_up, "a round might not be set up"),
            (to_play, "a player might have no card to play"),
        ):
            if needed > deck:
                raise InputError(
                    f"with {players} in the crew {fault}: these rules can tie up {needed} cards, "
                    f"and the deck has {deck}"
                )


def _each_suit(*parts: str) -> list[str]:
    return [f"{suit}_{part}" for part in parts for suit in SUIT_WORDS]


RULEBOOK = Rulebook(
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

KNOBS = {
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
        for part in _each_suit("ability", "reward")
    },
    "players": {
        "hand_size": (2, 3, 4),
        "market_size": (2, 3, 4),
        **dict.fromkeys((*_each_suit("power"), "solo_stocks", "open_hands"), (False, True)),
    },
}
