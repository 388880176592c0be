"""Draft: all pick a card at once, build it or sell it, and pass the rest on. Most points win."""

from tripot.kit import (
    BY_SCORE,
    Move,
    choose_together,
    face_down,
    face_up,
    hands,
    move_kinds,
    per_seat,
    roles,
    rounds,
    score,
    setting,
    sheet,
    strategy,
)

PLAYERS = 2, 4
BUILD, SELL = move_kinds("build {card}", "sell {card}")


class Rules:
    cards = sheet("draft.csv", cost=(0, 20))
    seasons = setting(3, "Hands of four cards that each player is dealt", 1, 3)
    coins = setting(4, "Coins at the start", 0, 10)
    price = setting(2, "Coins for a card that is sold", 0, 5)
    banker_coins = setting(4, "The banker's extra coins at the start", 0, 10)
    builder_discount = setting(1, "What the builder saves on a card that costs 4 or more", 0, 3)
    gardener_points = setting(1, "The gardener's points for every two green cards", 0, 3)
    trader_coins = setting(1, "The trader's extra coins for a card that is sold", 0, 3)


class State:
    role = roles("banker", "builder", "gardener", "trader")
    deck = face_down()
    hand = hands(size=4)
    town = per_seat(face_up(size=12))
    sold = face_up()
    coins = per_seat(0)
    points = per_seat(score())
    season = rounds()


def cost(game, seat, card):
    price = game.rules.cards[card].cost
    return price - game.rules.builder_discount * (game.role[seat] == "builder" and price >= 4)


def sale(game, seat):
    return game.rules.price + game.rules.trader_coins * (game.role[seat] == "trader")


def owned(game, seat, colour):
    return sum(game.rules.cards[card].colour == colour for card in game.town[seat])


def points(game, seat):
    total = game.coins[seat] // 3
    for card in game.town[seat]:
        row = game.rules.cards[card]
        total += row.points + (row.per_colour and row.per_colour * owned(game, seat, row.colour))
    if game.role[seat] == "gardener":
        total += game.rules.gardener_points * (owned(game, seat, "green") // 2)
    return total


def deal(game):
    game.season += 1
    for hand in game.hand:
        for _ in range(4):
            hand.add(game.deck.draw())


def start(game):
    game.deck.fill(game.rules.cards)
    game.shuffle(game.deck)
    for seat in range(game.players):
        game.coins[seat] = game.rules.coins + game.rules.banker_coins * (
            game.role[seat] == "banker"
        )
    deal(game)
    choose_together(game)


def moves(game):
    for card in sorted(set(game.hand[game.seat])):
        if cost(game, game.seat, card) <= game.coins[game.seat]:
            yield Move(BUILD, card)
        yield Move(SELL, card)


def play_together(game, choices):
    for seat, move in choices:
        game.hand[seat].remove(move.value)
        if move.kind == BUILD:
            game.coins[seat] -= cost(game, seat, move.value)
            game.town[seat].add(move.value)
        else:
            game.coins[seat] += sale(game, seat)
            game.sold.add(move.value)
    game.hand.pass_on()
    for seat in range(game.players):
        if not game.hand[0]:
            game.coins[seat] += sum(game.rules.cards[card].income for card in game.town[seat])
        game.points[seat] = points(game, seat)
    if not game.hand[0] and game.season < game.rules.seasons:
        deal(game)
    choose_together(game)


def outcome(game):
    if not game.hand[0]:
        return BY_SCORE


@strategy
def thrifty(view, coin=0.4, early=0.25):
    """Takes the most points for its coins, and values a coin more the earlier it is."""
    seat, left = view.seat, view.rules.seasons - view.season
    price = coin + early * left

    def gain(move):
        if move.kind == SELL:
            return price * sale(view, seat)
        row = view.rules.cards[move.value]
        town = [view.rules.cards[card] for card in view.town[seat]]
        sets = row.per_colour * (owned(view, seat, row.colour) + 1 + left)
        sets += sum(other.per_colour for other in town if other.colour == row.colour)
        return (
            row.points
            + sets
            + row.income * (left + 1) * coin
            - price * cost(view, seat, move.value)
        )

    return max(view.moves, key=gain)
