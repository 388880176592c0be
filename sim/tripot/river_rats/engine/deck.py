"""Dealing, the Market, and Debt that is made of cards."""

from tripot.river_rats.engine.state import NONE, TAPE, Rules, State
from tripot_evaluators.cards import Card, Cards
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.masks import lay_out, only
from tripot_evaluators.rng import below


@inlined
def deal(game: State) -> Cards:
    """The top card of the deck, as a mask. It is empty if no card is left to deal."""
    return _deal_at_once(game) if _is_plain(game, 1) else _deal_with_care(game)


@inlined
def _is_plain(game: State, number: int) -> bool:
    """Whether so many cards can be dealt with no shuffle and no tape."""
    return game.deck_size >= number and not game.taped


@inlined
def _deal_at_once(game: State) -> Cards:
    return only(_take_from_deck(game, below(game, game.deck_size)))


@inlined
def _take_from_deck(game: State, place: int) -> Card:
    card = game.deck[at(place)]
    game.deck_size -= 1
    game.deck[at(place)] = game.deck[at(game.deck_size)]
    return card


@compiled
def _deal_with_care(game: State) -> Cards:
    if game.deck_size == 0 and not _shuffle_discards(game):
        return 0
    place = _place_on_tape(game) if game.replaying else below(game, game.deck_size)
    card = _take_from_deck(game, place)
    if game.taped and not game.misdealt:
        game.tape[game.dealt % TAPE] = card
        game.dealt += 1
    return only(card)


@compiled
def _place_on_tape(game: State) -> int:
    for place in range(game.deck_size):
        if game.deck[place] == game.tape[game.dealt % TAPE]:
            return place
    game.misdealt = True
    return 0


@inlined
def _shuffle_discards(game: State) -> bool:
    if game.discards | game.unseen_discards == 0:
        return False
    game.deck_size = lay_out(game.discards | game.unseen_discards, game.deck)
    game.shuffled = game.discards
    game.ever_shuffled |= game.discards
    game.hidden_before_shuffle = game.hidden_count
    game.discards = game.unseen_discards = game.unseen_discard_count = 0
    return True


@inlined
def discard_unseen(game: State, card: Card) -> None:
    game.unseen_discards |= only(card)
    game.unseen_discard_count += 1


@inlined
def deal_cards(game: State, number: int) -> Cards:
    cards, is_plain = 0, _is_plain(game, number)
    for _ in range(number):
        cards |= _deal_at_once(game) if is_plain else deal(game)
    return cards


@inlined
def deal_hidden(game: State, number: int) -> None:
    for _ in range(number):
        card = deal(game)
        if card:
            game.hidden[at(game.hidden_count)] = first(card)
            game.hidden_count += 1


@inlined
def take_hidden(game: State) -> Card:
    """The earliest dealt of the cards still hidden."""
    card = game.hidden[0]
    game.hidden_count -= 1
    game.hidden_before_shuffle = max(0, game.hidden_before_shuffle - 1)
    for place in range(game.hidden_count):
        game.hidden[place] = game.hidden[place + 1]
    return card


@inlined
def top_up_market(game: State, rules: Rules) -> None:
    if count(game.market) < rules.market_size:
        game.market |= deal_cards(game, rules.market_size - count(game.market))


@compiled
def add_debt_card(game: State, pile: int, card: Card, face: Card) -> None:
    game.debt_cards[pile, game.debt_counts[pile]] = card
    game.debt_faces[pile, game.debt_counts[pile]] = face
    game.debt_counts[pile] += 1
    if face != NONE:
        game.debt_seen |= only(face)


@inlined
def deal_debt(game: State, rules: Rules, pile: int, number: int) -> None:
    """Where Debt is cards, each new one is dealt unseen. It counts even if no card is left."""
    if rules.debt_is_cards:
        _deal_debt_cards(game, pile, number)


@compiled
def _deal_debt_cards(game: State, pile: int, number: int) -> None:
    for _ in range(number):
        card = deal(game)
        if card:
            add_debt_card(game, pile, first(card), NONE)


@compiled
def move_debt_cards(game: State, source: int, target: int) -> None:
    for place in range(game.debt_counts[source]):
        add_debt_card(game, target, game.debt_cards[source, place], game.debt_faces[source, place])
    game.debt_counts[source] = 0


@compiled
def discard_debt_cards(game: State, pile: int, number: int) -> None:
    """Discard the latest cards of a pile. An unseen one stays unseen."""
    for _ in range(min(number, game.debt_counts[pile])):
        game.debt_counts[pile] -= 1
        card = game.debt_cards[pile, game.debt_counts[pile]]
        if game.debt_faces[pile, game.debt_counts[pile]] == NONE:
            discard_unseen(game, card)
        else:
            game.discards |= only(card)
            game.debt_seen &= ~only(card)
