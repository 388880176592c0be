"""A position typed in a file, as the view of the player to move."""

from typing import Any, NamedTuple

from tripot.config.errors import InputError
from tripot.config.files import located, take_header
from tripot.config.settings import Switch, Whole, setting
from tripot.game.options import Names, RulesOptions, Text
from tripot.river_rats.engine.fight_rules import compile_rules
from tripot.river_rats.engine.state import (
    ACTING,
    FILLING,
    PLAYING,
    PUSHING,
    PUSHING_JOKER,
    Rules,
    View,
)
from tripot.river_rats.engine.view import possible_rats, rules_at, unseen
from tripot.river_rats.fights import PLACES, Order, fights_of
from tripot.river_rats.names import distinct_cards, suit_named
from tripot.river_rats.rules import MAX_PLAYERS, NAME, RULEBOOK, RiverRatsSettings
from tripot_evaluators.cards import (
    ACE,
    DECK,
    HAND_CARDS,
    JOKER,
    SUIT_NAMES,
    format_cards,
)
from tripot_evaluators.jit.bits import first
from tripot_evaluators.jit.structs import address_of, new
from tripot_evaluators.masks import card_of, only, rank_of

POSITION_VERSION = 1


def _count(default: int | None, most: int = 100) -> Any:
    return setting(default, "", 0, most)


class Position(RulesOptions):
    mode: Text = RULEBOOK.plain_mode
    crew: Names
    rat: Text
    beaten_rat: Names | None = None
    rat_cards: Text | list[str]
    hidden: Whole | None = _count(None, 30)
    prediction: Text
    collective: str | list[str] = ""
    my_face_down: str | list[str] = ""
    face_down: Whole = _count(0, 11)
    hand: str | list[str]
    market: str | list[str]
    discards: str | list[str] = ""
    known: list[str] = []  # noqa: RUF012
    played: Text | None = None
    filled: Switch = False
    stake: Whole | None = _count(None)
    crew_debt: Whole = _count(0)
    rat_debt: Whole = _count(0)
    jokers: Whole = _count(0, 8)
    locked_jokers: Whole | None = _count(None, 8)


class Moment(NamedTuple):
    """A view, the settings that its rules belong to, and the Rats met so far."""

    view: View
    settings: RiverRatsSettings
    order: Order


def _seat(view: View, position: Position, rules: Rules) -> None:
    aces = [SUIT_NAMES.index(suit_named(ace, "a")) for ace in position.crew]
    if len(set(aces)) < len(aces) or len(position.known) >= len(aces):
        raise InputError(
            "crew takes a different Ace for each player, and known a text for each partner"
        )
    view.players, view.aces[: len(aces)] = len(aces), aces
    view.fight, view.rat = address_of(rules), rules.suit
    view.beaten_rat = rules_at(rules.before).suit


def _lay_cards(view: View, position: Position, rules: Rules) -> None:
    names = ("rat_cards", "prediction", "collective", "my_face_down", "hand", "market", "discards")
    given = {name: getattr(position, name) for name in names}
    texts = {
        name: text if isinstance(text, str) else " ".join(text) for name, text in given.items()
    }
    texts |= {f"known {seat}": text for seat, text in enumerate(position.known, 1)}
    if not rules.aces_in_deck:
        view.set_aside = sum(only(card_of(ACE, int(suit))) for suit in view.aces[: view.players])
    shown = distinct_cards({"rat_cards": texts["rat_cards"]})["rat_cards"] | int(rules.kings)
    texts |= {"rat_cards": format_cards(shown), "the crew's Aces": format_cards(view.set_aside)}
    removed = DECK & ~int(rules.deck)
    texts["the removed ranks"] = format_cards(removed)
    view.set_aside |= removed
    cards = distinct_cards(texts, joker_in="collective")
    if cards["prediction"].bit_count() != 1:
        raise InputError("prediction is one card, such as 7h")
    view.prediction_card = first(cards["prediction"])
    view.prediction = rules.predictions[rank_of(view.prediction_card)]
    view.rat_cards, view.collective, view.known_face_down = (
        shown,
        cards["collective"],
        cards["my_face_down"],
    )
    view.hand, view.market, view.discards = cards["hand"], cards["market"], cards["discards"]
    for seat in range(1, view.players):
        view.known[seat] = known = cards.get(f"known {seat}", 0)
        view.hand_sizes[seat] = max(rules.hand_size - 1, known.bit_count())


def _count_up(view: View, position: Position, rules: Rules) -> None:
    view.face_down_counts[0] = int(view.known_face_down).bit_count()
    view.face_down_counts[view.players - 1] += position.face_down
    view.collective_count = int(view.collective).bit_count() + view.face_down_counts.sum()
    view.collective_size = rules.collective_size
    view.hidden_count = rules.hidden_cards if position.hidden is None else position.hidden
    view.stake = position.stake or rules.opening_stake
    view.crew_debt, view.rat_debt, view.jokers = (
        position.crew_debt,
        position.rat_debt,
        position.jokers,
    )
    locked = max(0, rules.jokers - view.jokers - bool(view.collective & JOKER))
    view.locked_jokers = locked if position.locked_jokers is None else position.locked_jokers
    view.unlocked_jokers = max(view.jokers, rules.jokers - view.locked_jokers)
    held = sum(view.hand_sizes[s] - int(view.known[s]).bit_count() for s in range(1, view.players))
    elsewhere = held + position.face_down + view.hidden_count + rules.rats_to_come
    view.deck_size = int(unseen(view)).bit_count() - elsewhere


def _set_phase(view: View, position: Position, rules: Rules) -> None:
    view.filled = position.filled or int(view.hand).bit_count() >= rules.hand_size
    if position.played:
        played = distinct_cards({"played": position.played})["played"]
        if played.bit_count() != 1 or not played & view.collective:
            raise InputError("played is one card, which must be in collective too")
        view.phase, view.played, view.discardable = ACTING, first(played), view.hand | view.market
    elif view.collective_count < view.collective_size:
        view.phase = FILLING if int(view.hand).bit_count() < rules.hand_size else PLAYING
    elif rules.joker_kind == PUSHING_JOKER and view.jokers:
        view.phase = PUSHING
    else:
        raise InputError("the collective hand is complete; name the card just played, or try odds")


def _most(rules: Rules, name: str) -> int:
    """The most that a setting has been, since what an earlier fight allowed may be left over."""
    earlier = _most(rules_at(rules.before), name) if rules.rats_beaten else 0
    return max(int(getattr(rules, name)), earlier)


def _check(view: View, position: Position, rules: Rules) -> None:
    in_hand, wild = int(view.hand).bit_count(), int(rules.rat_has_wild)
    kings = int(possible_rats(view, unseen(view))).bit_count()
    last = PLACES[rules.rats_beaten + rules.rats_to_come]
    faults = {
        "the collective hand has too many cards": view.collective_count > view.collective_size,
        "a hand has too many cards": max(in_hand, *view.hand_sizes) > _most(rules, "hand_size"),
        "the Market has too many cards": int(view.market).bit_count() > _most(rules, "market_cap"),
        "the crew has lost already": view.crew_debt >= rules.crew_debt_limit,
        "the Rat is beaten already": view.rat_debt >= rules.rat_debt_limit,
        "there are more Jokers than the rules have": view.jokers + view.locked_jokers
        > max(_most(rules, "jokers"), rules.starting_jokers),
        "the Rat has fewer than five cards": int(view.rat_cards).bit_count() + view.hidden_count
        < HAND_CARDS - wild,
        "alone, a face-down card is your own: use my_face_down": view.players == 1
        and position.face_down,
        "too few cards are left for the hidden ones": view.deck_size < 0,
        "too few cards are left to finish the round": view.deck_size
        + int(view.discards).bit_count()
        < view.collective_size,
        f"no King is left to be the {last} Rat": kings < rules.rats_to_come,
    }
    for fault, found in faults.items():
        if found:
            raise InputError(fault)


def read_position(table: dict[str, Any], options: RulesOptions) -> Moment:
    """The player to move has the first seat. The options' rules go on top of the file's."""
    take_header(table, POSITION_VERSION, NAME)
    position = Position.read(table, "key")
    files = {
        "edition": options.edition or position.edition,
        "rules": options.rules or position.rules,
    }
    variant = position.model_copy(update=files).variant(RULEBOOK).changed(options.set)
    settings = variant.rules(variant.mode_named(position.mode))
    with located("beaten_rat and rat" if position.beaten_rat else "rat"):
        order = fights_of(settings).read_rats([*(position.beaten_rat or ()), position.rat])
    rules, view = compile_rules(settings, order), new(View)
    with located("crew"):
        settings.check_deck(min(len(position.crew), MAX_PLAYERS))
    for part in (_seat, _lay_cards, _count_up, _set_phase, _check):
        part(view, position, rules)
    return Moment(view, settings, order)
