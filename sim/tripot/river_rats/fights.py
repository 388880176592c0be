"""The settings that hold in each fight, and whether every fight can be played."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.values import counted, one_of
from tripot.river_rats.names import split_names, suit_named
from tripot.river_rats.rats import MAX_STEP, Rat, box_of, rat_name
from tripot_evaluators.cards import HAND_CARDS, RANKS, SUIT_NAMES, SUITS

PLACES = ("first", "second", "third", "fourth")
ANY = "any"
MAX_ORDERS = 10_000
_MOST = {"collective_size": 11, "hand_size": 12, "market_cap": 12}
"""What the engine and the strategies have room for. Other sums may reach MAX_STEP."""

Order = tuple[str, ...]
Values = dict[str, Any]


class Fight(NamedTuple):
    """A Rat, met after some others."""

    rats: tuple[Rat, ...]
    values: Values

    @property
    def order(self) -> Order:
        return tuple(rat.name for rat in self.rats)


class Fights:
    """Every fight that some rules can lead to: each first one, then each second, and so on.

    Raises InputError if one of them makes no sense, whatever the crew.
    """

    def __init__(self, settings: Any) -> None:
        self.usual = {k: v for k, v in settings.flat().items() if not k.startswith("rats.")}
        self.box, self.length = box_of(settings), settings.rats_to_beat
        if (suits := len({rat.suit for rat in self.box})) < self.length:
            raise InputError(
                f"rats_to_beat is {self.length}, but the Rats in the box have only "
                f"{counted(suits, 'suit')}, and two Rats of one suit never meet"
            )
        self.by_order: dict[Order, Fight] = {}
        met: list[tuple[Rat, ...]] = [()]
        for _ in range(self.length):
            met = [
                (*beaten, rat)
                for beaten in met
                for rat in self.box
                if all(rat.suit != other.suit for other in beaten)
            ]
            if len(met) > MAX_ORDERS:
                raise InputError(
                    f"these Rats make more orders than the limit of {MAX_ORDERS:,}; "
                    "name fewer in rats_in_box"
                )
            fights = (Fight(rats, self.values(rats[:-1], rats[-1])) for rats in met)
            self.by_order |= {fight.order: fight for fight in fights}
        self.orders = [order for order in self.by_order if len(order) == self.length]
        for fight in self.by_order.values():
            for fault in _faults(fight, settings):
                raise self.refuse(fight, fault)

    def values(self, beaten: Sequence[Rat] = (), fought: Rat | None = None) -> Values:
        """The rewards, and then the ability. `hidden_cards` takes in the mode's extra ones."""
        values = dict(self.usual)
        if len(beaten) == 1 and values["second_rat_debt_limit"]:
            values["rat_debt_limit"] = values["second_rat_debt_limit"]
        changes = [rat.reward | {"debt_cleared": 0} for rat in beaten[:-1]]  # It is cleared once.
        changes += [rat.reward for rat in beaten[-1:]] + [fought.ability if fought else {}]
        for change in changes:
            for name, value in change.items():
                values[name] = values[name] + value if type(value) is int else value
        values["hidden_cards"] += values.pop("extra_hidden_cards")
        values |= {name: 0 for name, value in values.items() if type(value) is int and value < 0}
        values["market_size"] = min(values["market_size"], values["market_cap"])
        return values

    def leading_to(self, order: Order) -> list[Fight]:
        """The fights of an order, or of its start."""
        return [self.by_order[order[:place]] for place in range(1, len(order) + 1)]

    def _rat_named(self, text: str) -> str:
        known = [rat.name for rat in self.box]
        name = suit_named(text, "k") if set(known) <= set(SUIT_NAMES) else rat_name(text)
        return one_of("Rat", name, known)

    def read_rats(self, names: Sequence[str]) -> Order:
        """The start of an order, from the Rats' names or their Kings."""
        order = tuple(map(self._rat_named, names))
        if len(order) > self.length:
            raise InputError(f'"{"-".join(order)}" is more Rats than the {self.length} to beat')
        if order not in self.by_order:
            suits = ("two", "three", "four")[len(order) - 2]
            raise InputError(f"these Rats must have {suits} different suits")
        return order

    def read_start(self, text: str) -> Order:
        """The same, from text such as `hearts-captain`."""
        with located(f'the order "{text[:100]}"'):
            return self.read_rats(split_names(text))

    def read_order(self, text: str) -> Order:
        if len(order := self.read_start(text)) < self.length:
            raise InputError(
                f'the order "{text}" must be {self.length} Rats of different suits, '
                f"as in {'-'.join(self.orders[-1])}"
            )
        return order

    def read_orders(self, text: str) -> list[Order]:
        """`captain` is every order that he is in, and `captain-any` those that he opens."""
        names, known = split_names(text), [rat.name for rat in self.box]
        is_any = [name == ANY and name not in known for name in names]
        with located(f'the order "{text[:100]}"'):
            if is_any == [False] and self.length > 1:
                rat = self._rat_named(names[0])
                return [order for order in self.orders if rat in order]
            if any(is_any) and len(names) == self.length:
                given = {n: self._rat_named(name) for n, name in enumerate(names) if not is_any[n]}
                self.read_rats(list(given.values()) or known[:1])
                return [o for o in self.orders if all(o[n] == rat for n, rat in given.items())]
        return [self.read_order(text)]

    def refuse(self, fight: Fight, fault: str) -> InputError:
        order = next(each for each in self.orders if each[: len(fight.rats)] == fight.order)
        return InputError(f"against {fight.order[-1]} in the order {'-'.join(order)}, {fault}")

    def check_deck(self, players: int) -> None:
        """Refuse rules under which a round might not be set up, or a player have no card."""
        deck = SUITS * (RANKS - len(self.usual["removed_ranks"])) - self.length
        deck -= 0 if self.usual["aces_in_deck"] else players
        for fight in self.by_order.values():
            for needed, fault in _tied_up(self.leading_to(fight.order), players):
                if needed > deck:
                    raise self.refuse(
                        fight,
                        f"with {players} in the crew {fault}: these rules can tie up "
                        f"{needed} cards, and the deck has {deck}",
                    )


def _faults(fight: Fight, settings: Any) -> Iterator[str]:
    values = fight.values
    cards = len(fight.rats) + values["face_up_cards"] + values["hidden_cards"]
    if (cards := cards + values["rat_has_wild"]) < HAND_CARDS:
        yield (
            f"the Rat could hold only {cards} cards, and a poker hand needs five; "
            "raise face_up_cards or hidden_cards"
        )
    for name in dict.fromkeys(name for rat in fight.rats for name in (*rat.reward, *rat.ability)):
        if type(values.get(name)) is int:
            least, most = settings.allowed(name)[0], _MOST.get(name, MAX_STEP)
            if not least <= values[name] <= most:
                yield f"{name} comes to {values[name]}, and a fight needs {least} to {most}"
    if values["dealt_in_cards"] >= values["collective_size"]:
        yield "the cards dealt in leave no room in the collective hand"
    if len(fight.rats) == 1 and values["starting_debt"] >= values["crew_debt_limit"]:
        yield "starting_debt must be below crew_debt_limit"


def _tied_up(fights: list[Fight], players: int) -> list[tuple[int, str]]:
    """The most cards that the last of these fights keeps from the deck, at two moments."""
    now = fights[-1].values
    hand, market, jokers = (  # These may be left over from an earlier fight.
        max(fight.values[name] for fight in fights)
        for name in ("hand_size", "market_cap", "jokers")
    )
    held = hand - min(1, now["starting_hand_gap"])
    debt = raises = removals = 0
    if now["debt_is_cards"]:
        debt = now["crew_debt_limit"] - 1 + now["rat_debt_limit"] - 1 + now["opening_stake"] - 1
        raises = (now["collective_size"] - 1) * now["raise_size"]
    if now["joker_kind"] == "remove":
        removals = max(jokers, now["starting_jokers"]) * (now["removal_cards"] - 1)
    out = now["face_up_cards"] + now["hidden_cards"] + 1 + debt + (players - 1) * held
    return [
        (out + held + market + now["dealt_in_cards"], "a round might not be set up"),
        (out + removals + raises + now["collective_size"], "a player might have no card to play"),
    ]


@lru_cache(maxsize=32)
def fights_of(settings: Any) -> Fights:
    return Fights(settings)
