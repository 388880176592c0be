"""The table as one viewer sees it: as plain data, and in words."""

from collections.abc import Sequence

from tripot.config.values import Row
from tripot.game.play.match import ALL_SHOWN
from tripot.river_rats.engine.hands import judge_wild, ranked, strength
from tripot.river_rats.engine.state import NO_PATTERN, OVER, Rules, State
from tripot.river_rats.engine.view import plays_face_down, rules_of
from tripot.river_rats.rats import Rat
from tripot.river_rats.records.events import Step, hidden_cards, mask_of
from tripot.river_rats.rules import JOKER_KINDS, PATTERNS
from tripot.river_rats.wording import effects_told
from tripot_evaluators.cards import (
    HAND_CARDS,
    HAND_NAMES,
    JOKER,
    SUIT_LETTERS,
    Cards,
    card_name,
    cards_in,
)
from tripot_evaluators.jit import kernel
from tripot_evaluators.ranking import Value

HOW_TO_PLAY = [
    "Build one poker hand together that beats the Rat's. The loser of a round takes the stake as "
    "Debt, and too much Debt is defeat. A hand that meets the prediction unlocks a Joker.",
    "In a turn, fill your hand (draw from the deck, or take from the Market) and play a card. Then "
    "pass, or use its suit:",
    "Clubs: offer puts one of your cards in the Market, and stock deals one there.",
    "Diamonds: swap takes a card out of the collective hand, and puts another in.",
    "Hearts: raise adds to the stake, and peek turns up one of the Rat's hidden cards.",
    "Spades: discard throws away a card from your hand or the Market.",
    "A Joker: joker plays it as a wild card, remove discards one of the Rat's cards, and push "
    "deals one more card into the collective hand. The mode says which you have.",
]
_PHASES = ("fill", "play", "act", "push", "over")
_RULES = (
    *("hand_size", "collective_size", "crew_debt_limit", "rat_debt_limit", "raise_size"),
    *("club_power_cards", "removal_cards", "bust_debt", "lost_round_debt", "rat_wins_ties"),
    *("solo_stocks", "prediction_or_better", "flush_beats_full_house"),
)


def _names(cards: Cards) -> list[str]:
    return list(map(card_name, cards_in(cards)))


def _pile(cards: Cards, *, is_seen: bool) -> list[str | None]:
    """None stands for the back of a card."""
    return [name if is_seen else None for name in _names(cards)]


def _rat(rat: Rat) -> Row:
    told = {"ability": effects_told(rat.ability), "reward": effects_told(rat.reward)}
    return {"name": rat.name, "suit": SUIT_LETTERS[rat.suit], **told}


def _player(game: State, seat: int, viewer: int) -> Row:
    """`known` may hold a card that has since gone face down, so it is kept apart from the hand."""
    is_seen = viewer in (seat, ALL_SHOWN) or bool(rules_of(game).open_hands)
    return {
        "ace": SUIT_LETTERS[game.aces[seat]],
        "hand": _pile(game.hand if seat == game.seat else game.hands[seat], is_seen=is_seen),
        "known": [] if is_seen else _names(game.known[seat]),
        "face_down": _pile(game.face_down[seat], is_seen=is_seen),
    }


@kernel
def _ranked_value(cards: Cards, rules: Rules) -> Value:
    value = judge_wild(cards, 0, NO_PATTERN, rules)[0] if cards & JOKER else strength(cards, rules)
    return ranked(value, rules)


def _side(hand: int, cards: Cards, rules: Rules) -> Row:
    """`best` has the five cards that count."""
    best, value = cards, _ranked_value(cards, rules)
    for card in cards_in(cards & ~JOKER):
        rest = best & ~(1 << card)
        if rest.bit_count() >= HAND_CARDS and _ranked_value(rest, rules) >= value:
            best = rest
    return {"hand": HAND_NAMES[hand], "cards": _names(cards), "best": _names(best)}


def _showdown(step: Step) -> Row:
    last, rules = step.after.showdown, step.rules
    rat_cards = int(last.rat_cards) | JOKER * bool(rules.rat_has_wild)
    return {
        "won": bool(last.won),
        "crew": _side(last.crew_hand, int(last.crew_cards), rules),
        "rat": _side(last.rat_hand, rat_cards, rules),
        "turned": _names(step.face_down | mask_of(hidden_cards(step.before))),
    }


def scene_of(game: State, rats: Sequence[Rat], last: Step | None, viewer: int) -> Row:
    rules, sees_all = rules_of(game), viewer == ALL_SHOWN
    beaten = int(rules.rats_beaten)
    return {
        "phase": _PHASES[game.phase],
        "round": int(game.counts.rounds),
        "rat": _rat(rats[beaten]),
        "beaten": list(map(_rat, rats[:beaten])),
        "to_come": [_rat(rat) if sees_all else None for rat in rats[beaten + 1 :]],
        "kings": _names(rules.kings),
        "rat_cards": _names(game.rat_cards & ~rules.kings | JOKER * bool(rules.rat_has_wild)),
        "hidden": [card_name(card) if sees_all else None for card in hidden_cards(game)],
        "prediction": {
            "card": card_name(game.prediction_card),
            "pattern": PATTERNS[game.prediction],
        },
        **{n: int(getattr(game, n)) for n in ("stake", "crew_debt", "rat_debt", "deck_size")},
        **{n: int(getattr(game, n)) for n in ("jokers", "locked_jokers")},
        "market": _names(game.market),
        "discards": _names(game.discards),
        "collective": _names(game.collective & ~game.pushed),
        "pushed": _names(game.pushed),
        "played": card_name(game.played) if _PHASES[game.phase] == "act" else None,
        "next_is_face_down": bool(game.phase != OVER and plays_face_down(game, rules)),
        "players": [_player(game, seat, viewer) for seat in range(game.players)],
        "showdown": _showdown(last) if last and last.has_showdown else None,
        "rules": {name: getattr(rules, name).item() for name in _RULES}
        | {
            "actions": dict(zip(SUIT_LETTERS, map(bool, rules.action), strict=True)),
            "powers": dict(zip(SUIT_LETTERS, map(bool, rules.power), strict=True)),
            "joker_kind": JOKER_KINDS[rules.joker_kind],
            "least_winning_hand": HAND_NAMES[rules.least_winning_hand],
        },
    }


def _spelt(cards: Sequence[str | None]) -> str:
    return " ".join(card or "??" for card in cards) or "none"


def position_of(scene: Row) -> list[str]:
    rat, rules, prediction = scene["rat"], scene["rules"], scene["prediction"]
    face_down = [card for player in scene["players"] for card in player["face_down"]]
    return [
        f"Rat ({rat['name']}): {_spelt(scene['kings'] + scene['rat_cards'] + scene['hidden'])}",
        *[f"Its ability: {rat['ability']}."] * bool(rat["ability"]),
        *[f"Its reward: {rat['reward']}."] * bool(rat["reward"] and scene["to_come"]),
        f"Debt: crew {scene['crew_debt']} of {rules['crew_debt_limit']}, Rat {scene['rat_debt']} "
        f"of {rules['rat_debt_limit']}. Stake: {scene['stake']}. Prediction: "
        f"{prediction['pattern']}. Jokers: {scene['jokers']} ({scene['locked_jokers']} locked).",
        f"Collective hand, of {rules['collective_size']}: "
        + _spelt(scene["collective"] + face_down + scene["pushed"]),
        f"Market: {_spelt(scene['market'])}",
        *(
            f"Player {seat} (A{player['ace']}): {_spelt(player['hand'])}"
            + f"  (seen to take {_spelt(player['known'])})" * bool(player["known"])
            for seat, player in enumerate(scene["players"], 1)
        ),
    ]
