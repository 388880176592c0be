"""Setting up, starting a round, and the showdown."""

from tripot.river_rats.engine.deck import (
    add_debt_card,
    deal,
    deal_cards,
    deal_debt,
    deal_hidden,
    discard_debt_cards,
    move_debt_cards,
    top_up_market,
)
from tripot.river_rats.engine.hands import beats, judge, rat_strength
from tripot.river_rats.engine.state import (
    CREW_PILE,
    MAX_CARDS,
    NONE,
    OVER,
    RAT_PILE,
    STAKE_PILE,
    Rules,
    State,
)
from tripot.river_rats.engine.view import rules_at
from tripot_evaluators.cards import ACE, DECK, JOKER, Cards
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.masks import card_of, lay_out, only, rank_of
from tripot_evaluators.ranking import category_of


@inlined
def set_up(game: State, rules: Rules) -> None:
    """Deal a cleared game whose players, Aces, fights and luck are set."""
    game.beaten_rat, game.set_aside = NONE, DECK & ~rules.deck
    if not rules.aces_in_deck:
        for seat in range(game.players):
            game.set_aside |= only(card_of(ACE, game.aces[seat]))
    kings = rules_at(game.fights[rules.rats_to_come]).kings
    game.deck_size = lay_out(DECK & ~(game.set_aside | kings), game.deck)
    for seat in range(game.players):
        game.hands[seat] = deal_cards(game, rules.hand_size - rules.starting_hand_gap)
        game.hand_sizes[seat] = count(game.hands[seat])
    game.jokers = game.unlocked_jokers = rules.starting_jokers
    _begin_fight(game, rules)
    game.counts.games = 1
    charge_crew(game, rules, rules.starting_debt)


@inlined
def _begin_fight(game: State, rules: Rules) -> None:
    game.fight, game.rat = game.fights[at(rules.rats_beaten)], rules.suit
    game.locked_jokers = max(0, rules.jokers - game.unlocked_jokers)
    if rules.open_hands:
        for seat in range(game.players):
            game.known[seat] = game.hands[seat]
    if rules.market_grows:
        top_up_market(game, rules)


@compiled
def start_round(game: State, rules: Rules) -> None:
    game.rat_cards = rules.kings | deal_cards(game, rules.face_up_cards)
    deal_hidden(game, rules.hidden_cards)
    game.prediction_card = first(deal(game))
    game.prediction = rules.predictions[rank_of(game.prediction_card)]
    game.stake = rules.opening_stake
    if rules.debt_is_cards:
        add_debt_card(game, STAKE_PILE, game.prediction_card, game.prediction_card)
    deal_debt(game, rules, STAKE_PILE, rules.opening_stake - 1)
    game.collective = deal_cards(game, rules.dealt_in_cards)
    game.collective_count = count(game.collective)
    game.collective_size = rules.collective_size
    game.removals = 0
    game.counts.rounds += 1
    game.rounds_by_fight[at(rules.rats_beaten)] += 1


@inlined
def charge_crew(game: State, rules: Rules, debt: int) -> None:
    """Debt that was never in the stake."""
    game.crew_debt += debt
    deal_debt(game, rules, CREW_PILE, debt)
    game.cornered |= (game.beaten_rat == NONE) & (game.crew_debt == rules.crew_debt_limit - 1)


@inlined
def _reveal(game: State) -> None:
    """Turn up the face-down and hidden cards."""
    if game.collective_count > count(game.collective & ~game.pushed):
        for seat in range(game.players):
            game.collective |= game.face_down[seat]
            game.known[seat] &= ~game.face_down[seat]
            game.face_down[seat] = game.face_down_counts[seat] = 0
    for place in range(game.hidden_count):
        game.rat_cards |= only(game.hidden[place])
    game.hidden_count = game.hidden_before_shuffle = 0


@inlined
def _settle_stake(game: State, rules: Rules, won: bool) -> None:
    if rules.debt_is_cards:
        move_debt_cards(game, STAKE_PILE, RAT_PILE if won else CREW_PILE)
    game.rat_debt += won * game.stake
    game.crew_debt += (not won) * game.stake
    charge_crew(game, rules, (not won) * rules.lost_round_debt)


@inlined
def _note_showdown(game: State, won: bool, crew_hand: int, rat_hand: int) -> None:
    last = game.showdown
    last.won, last.crew_hand, last.rat_hand = won, crew_hand, rat_hand
    last.crew_cards, last.rat_cards = game.collective, game.rat_cards
    last.crew_debt, last.rat_debt, last.jokers = game.crew_debt, game.rat_debt, game.jokers
    game.showdowns += 1
    game.counts.rounds_won += won
    game.counts.won_with[at(crew_hand)] += won
    game.counts.lost_with[at(crew_hand)] += not won
    game.counts.lost_to[at(rat_hand)] += not won


@compiled
def _beat_rat(game: State, beaten: Rules, rules: Rules) -> None:
    """The Rat's Debt goes, and the next Rat comes out with its own `rules`."""
    game.rat_debt = game.rat_debt - beaten.rat_debt_limit if rules.rat_debt_carries else 0
    game.rat_debt = min(game.rat_debt, rules.rat_debt_limit - 1)
    discard_debt_cards(game, RAT_PILE, MAX_CARDS)
    cleared = rules.debt_cleared if rules.crew_keeps_debt else game.crew_debt
    game.crew_debt = max(0, game.crew_debt - cleared)
    discard_debt_cards(game, CREW_PILE, cleared)
    game.beaten_rat = game.rat
    _begin_fight(game, rules)


@compiled
def end_game(game: State, rules: Rules, won: bool) -> None:
    game.phase = OVER
    counts, rounds, wins = game.counts, game.rounds_by_fight, game.wins_by_fight
    counts.wins, counts.first_rat_beaten = won, won or rules.rats_beaten > 0
    counts.first_rat_rounds, counts.first_rat_rounds_won = rounds[0], wins[0]
    counts.second_rat_rounds, counts.second_rat_rounds_won = rounds[1], wins[1]
    for later in range(2):
        counts.later_rounds[later] = rounds[2 + later]
        counts.later_rounds_won[later] = wins[2 + later]
    counts.showdowns_lost = game.showdowns - counts.rounds_won
    counts.rats_beaten, counts.rat_debt = rules.rats_beaten + won, game.rat_debt
    counts.comebacks = won & game.cornered
    if won:
        counts.close_endings = game.crew_debt == rules.crew_debt_limit - 1
    elif rules.rats_to_come == 0:
        counts.close_endings = game.rat_debt == rules.rat_debt_limit - 1


@inlined
def _discard_round(game: State, rules: Rules) -> None:
    prediction: Cards = 0 if rules.debt_is_cards else only(game.prediction_card)
    game.discards |= game.collective & ~JOKER | game.rat_cards & ~rules.kings | prediction
    game.pushed = 0


@compiled
def hold_showdown(game: State, rules: Rules) -> None:
    _reveal(game)
    rat = rat_strength(game.rat_cards, rules)
    crew, predicted = judge(game.collective, rat, game.prediction, rules)
    if predicted and game.locked_jokers:
        game.locked_jokers -= 1
        game.unlocked_jokers += 1
        game.jokers += 1
        game.counts.jokers_earned += 1
    won = beats(crew, rat, rules)
    _settle_stake(game, rules, won)
    _note_showdown(game, won, category_of(crew), category_of(rat))
    game.wins_by_fight[at(rules.rats_beaten)] += won

    if game.rat_debt >= rules.rat_debt_limit:
        if rules.rats_to_come == 0:
            end_game(game, rules, True)
            return
        beaten, rules = rules, rules_at(game.fights[rules.rats_beaten + 1])
        _beat_rat(game, beaten, rules)
    if game.crew_debt >= rules.crew_debt_limit:
        end_game(game, rules, False)
        return
    _discard_round(game, rules)
    start_round(game, rules)
