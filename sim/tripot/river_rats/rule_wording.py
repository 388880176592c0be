"""Each setting of River Rats as a rulebook would state it. `Clause` explains the form."""

from tripot.game.words.wording import Clause, either

_SUITS = ("Club", "Diamond", "Heart", "Spade")

_OF_SUITS: dict[str, Clause] = {
    f"{suit.lower()}_{part}": either(f"{owner} {has} {part}", f"{owner} {lacks} {part}")
    for suit in _SUITS
    for part, owner, has, lacks in (
        ("action", f"{suit}s", "have their", "have no"),
        ("power", f"the Ace of {suit.lower()}s", "has its", "has no"),
        ("ability", f"{suit} Rats", "have their", "have no"),
        ("reward", f"{suit} Rats", "give their", "give no"),
    )
}

RULES: dict[str, Clause] = _OF_SUITS | {
    "face_up_cards": "the Rat is dealt {face-up card}",
    "hidden_cards": "the Rat is dealt {hidden card}",
    "extra_hidden_cards": "the mode adds {hidden card}",
    "hand_size": "each player holds {card}",
    "starting_hand_gap": "the first hands are dealt {card} short",
    "market_size": "the Market has {card}",
    "market_cap": "the Market holds at most {card}",
    "collective_size": "the collective hand takes {card}",
    "crew_debt_limit": "the crew loses at {} Debt",
    "rat_debt_limit": "a Rat falls at {} Debt",
    "second_rat_debt_limit": {
        "0": "the second Rat falls at the same Debt as the first",
        "*": "the second Rat falls at {} Debt",
    },
    "starting_debt": "the crew starts with {} Debt",
    "opening_stake": "the stake starts at {} Debt",
    "raise_size": "a raise adds {} Debt",
    "dealt_in_cards": "the collective hand opens with {card} from the deck",
    "face_down_cards": "each round opens with {card} played face down",
    "lost_round_debt": "a lost round costs the crew {} Debt besides the stake",
    "debt_cleared": "the crew clears {} Debt as the next Rat comes out",
    "rat_has_wild": either("the Rat also holds a wild card", "the Rat holds no wild card"),
    "least_winning_hand": {
        "high-card": "any hand can win a round",
        "*": "the least hand that can win a round is {}",
    },
    "jokers": "the game has {Joker}",
    "starting_jokers": "the crew starts with {unlocked Joker}",
    "joker_kind": {
        "wild": "a Joker is a wild card",
        "remove": "a Joker removes one of the Rat's cards",
        "push": "a Joker pushes more cards into the collective hand",
    },
    "removal_cards": "a removal gives the Rat {hidden card}",
    "remove_hidden": either(
        "a Joker may remove a hidden card", "a Joker may remove only a face-up card"
    ),
    "remove_again": either(
        "several Jokers may remove cards in one round", "only one Joker a round may remove a card"
    ),
    "bust_debt": "a bust costs {} Debt",
    "predictions.*": {
        "none": "the prediction card {key} asks for nothing",
        "*": "the prediction card {key} asks for {}",
    },
    "prediction_or_better": either(
        "a better hand also meets a prediction", "only the exact pattern meets a prediction"
    ),
    "club_power_cards": "the Ace of clubs puts up to {card} in the Market",
    "club_ability_size": "the Club Rat adds {hidden card}",
    "diamond_ability_size": "the Diamond Rat deals {card} into the collective hand",
    "heart_ability_size": "the Heart Rat adds {} Debt to a lost round",
    "spade_ability_size": "the Spade Rat has {card} played face down",
    "club_reward_size": "the Club reward takes {hidden card} from the next Rat",
    "diamond_reward_size": "the Diamond reward adds {card} to the collective hand",
    "heart_reward_size": "the Heart reward clears {} Debt",
    "spade_reward_size": "the Spade reward adds {card} to the Market",
    "open_hands": either("everyone sees every hand", "each player's hand is secret"),
    "rat_wins_ties": either("the Rat wins a perfect tie", "the crew wins a perfect tie"),
    "aces_in_deck": either(
        "the players' Aces are shuffled into the deck", "the players' Aces stay out of the deck"
    ),
    "first_seat_leads": either(
        "the first player opens every round", "turns go on from one round to the next"
    ),
    "solo_stocks": either(
        "a lone player's Clubs deal to the Market from the deck",
        "a lone player's Clubs move a card from the hand to the Market",
    ),
    "instant_top_up": either(
        "the Market is topped up at once", "the Market is topped up only after the turn"
    ),
    "swap_played_card": either(
        "a swap may take out the card just played", "a swap may not take out the card just played"
    ),
    "joker_before_face_down": either(
        "a Joker may be used before a face-down card", "no Joker is used before a face-down card"
    ),
    "rat_debt_carries": either(
        "a beaten Rat's excess Debt passes to the next", "each Rat starts with no Debt"
    ),
    "crew_keeps_debt": either(
        "the crew keeps its Debt when a Rat falls", "the crew's Debt is cleared when a Rat falls"
    ),
    "debt_is_cards": either("Debt is made of cards from the deck", "Debt is counted with tokens"),
    "flush_top_card_only": either(
        "flushes compare their top card only", "flushes compare all five cards"
    ),
    "wild_chosen_twice": either(
        "a wild Joker may be one card for the prediction and another for the showdown",
        "a wild Joker is the same card for the prediction and for the showdown",
    ),
    "flush_beats_full_house": either("a flush beats a full house", "a full house beats a flush"),
    "removed_ranks": {"none": "every rank is in the deck", "*": "the deck has no {}"},
    "rats_to_beat": "the crew must beat {Rat}",
    "rats_in_box": {"all": "any Rat may be drawn", "*": "the Rats are drawn from {}"},
    "rats.*.suit": "there is a {key} Rat (a King of {})",
    "rats.*.ability": {"none": "the {key} Rat has no ability"},
    "rats.*.reward": {"none": "the {key} Rat gives no reward"},
}

EFFECTS = {
    "rats.*.ability": "while the {key} Rat is fought",
    "rats.*.reward": "once the {key} Rat is beaten",
}

STEPS = {
    "crew_debt_limit": "the crew can take {} Debt before it loses",
    "rat_debt_limit": "the Rat can take {} Debt before it falls",
    "opening_stake": "each round starts with {} Debt at stake",
    "lost_round_debt": "a lost round costs the crew {} Debt",
    "debt_cleared": "the crew clears {} Debt",
}

PARTS = {
    **{
        f"{suit.lower()}_{part}": f"the {suit} {part}"
        for suit in _SUITS
        for part in ("action", "power", "ability", "reward")
    },
    "jokers": "the Jokers",
    "rats.*.ability": "the {key} Rat's ability",
    "rats.*.reward": "the {key} Rat's reward",
}

KEYS = {f"{suit.lower()}s": suit for suit in _SUITS} | {"T": "10"}

VALUES = {
    "pair": "a pair",
    "two-pair": "two pairs",
    "trips": "three of a kind",
    "straight": "a straight",
    "flush": "a flush",
    "full-house": "a full house",
    "quads": "four of a kind",
    "straight-flush": "a straight flush",
}
