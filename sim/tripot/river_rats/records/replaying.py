"""Playing a record through the engine."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.values import Row, fold
from tripot.game.kernel.engine import Moves, Opaque
from tripot.game.play.records import Mismatch, Record, check_outcome
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.fight_rules import compile_rules, schedule
from tripot.river_rats.engine.moves import PASS, PUSH, Move, format_move, parse_move
from tripot.river_rats.engine.state import ACTING, OVER, PUSHING, TAPE, State
from tripot.river_rats.fights import Fights, Order, fights_of
from tripot.river_rats.records.outcomes import outcome_of, result_of
from tripot.river_rats.rules import MAX_PLAYERS, RULEBOOK
from tripot_evaluators.cards import ACE, KING, SUIT_NAMES, Card, card_name, read_cards
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import address_of, new, scratch, struct_at
from tripot_evaluators.masks import rank_of, suit_of

_KINGS = ("one King", *(f"{number} different Kings" for number in ("two", "three", "four")))
_PUSH = re.compile(r"\s*push\s+([1-9]\d?)\s*", re.IGNORECASE)


class RiverRatsRecord(Record):
    mode: str
    crew: list[str]
    rats: list[str]
    rat_names: list[str] | None = None
    draws: str
    turns: list[str]
    rounds: list[dict[str, Any]]
    result: str


def _cards(what: str, text: str) -> list[Card]:
    try:
        return read_cards(text)
    except ValueError as error:
        raise Mismatch(f"before turn 1, in {what}: {error}") from None


def _suits(what: str, names: list[str], rank: int, sizes: range) -> list[int]:
    cards = _cards(what, " ".join(names))
    if len(cards) not in sizes or len({c for c in cards if rank_of(c) == rank}) < len(cards):
        kind = "1 to 4 different Aces" if rank == ACE else _KINGS[sizes[0] - 1]
        raise Mismatch(f"before turn 1: {what} must be {kind}, not {' '.join(names)}")
    return [suit_of(card) for card in cards]


def _order(record: RiverRatsRecord, fights: Fights) -> Order:
    """With no names, each King is the one Rat of its suit in the box."""
    suits = _suits("rats", record.rats, KING, range(fights.length, fights.length + 1))
    if record.rat_names is not None:
        with located("rat_names"):
            order = fights.read_rats(record.rat_names)
        if [rat.suit for rat in fights.by_order[order].rats] != suits:
            names, kings = ", ".join(order), " ".join(record.rats)
            raise Mismatch(f"before turn 1: the Kings of {names} are not {kings}")
        return order
    found = [[rat.name for rat in fights.box if rat.suit == suit] for suit in suits]
    for suit, namesakes in zip(suits, found, strict=True):
        if not namesakes:
            raise Mismatch(f"before turn 1: no Rat in the box is of {SUIT_NAMES[suit]}")
        if len(namesakes) > 1:
            raise InputError(f'"rat_names" is missing, to tell {" from ".join(namesakes)}')
    return tuple(name for (name,) in found)


_parse_move = lru_cache(maxsize=4096)(parse_move)


@kernel
def _step_if_legal(list_moves: int, step: int, game: int, rules: int, move: Move) -> bool:
    """All by address, since handing a struct over from Python takes longer than a move."""
    moves, state, in_force = scratch(Moves), struct_at(game, Opaque), struct_at(rules, Opaque)
    for place in range(call(list_moves, state, in_force, moves)):
        if moves.items[place] == move:
            call(step, state, in_force, move)
            return True
    return False


def load_tape(tape: Any, draws: list[Card], places: range) -> None:
    """It is a ring, which holds the next draws."""
    for place in places:
        tape[place % TAPE] = draws[place] if place < len(draws) else -1


class Replay:
    def __init__(self, fields: Row) -> None:
        self.record, self.settings = RiverRatsRecord.open(fields, RULEBOOK)
        record = self.record
        self.rules = compile_rules(self.settings)
        self.draws = _cards("draws", record.draws)
        self.turn = 0
        self.game = game = new(State)
        aces = _suits("crew", record.crew, ACE, range(1, MAX_PLAYERS + 1))
        record.check_seats(len(aces))
        self.settings.check_deck(len(aces))
        game.players, game.aces[: len(aces)] = len(aces), aces
        self.order = _order(record, fights_of(self.settings))
        game.fights[:] = schedule(self.settings, self.order)
        game.taped = game.replaying = True
        self._addresses = (
            LOOP.list_moves_address,
            LOOP.step_address,
            address_of(game),
            address_of(self.rules),
        )
        self._tape, self._loaded, self._showdowns = game.tape, 0, 0

    def _mismatch(self, fault: str) -> Mismatch:
        return Mismatch(f"{f'turn {self.turn}' if self.turn else 'before turn 1'}: {fault}")

    def _load_tape(self, dealt: int) -> None:
        load_tape(self._tape, self.draws, range(self._loaded, dealt + TAPE))
        self._loaded = dealt + TAPE

    def _follow(self) -> None:
        """Check what came of running the engine, and make ready for the next move."""
        game, showdowns = self.game, self._showdowns
        if game.misdealt:
            if game.dealt == len(self.draws):
                raise self._mismatch("a card is dealt, but the draws have run out")
            card = card_name(self.draws[game.dealt])
            raise self._mismatch(f"draw {game.dealt + 1} is {card}, which is not in the deck")
        self._load_tape(int(game.dealt))
        self._showdowns = int(game.showdowns)
        if self._showdowns == showdowns:
            return
        if fault := check_outcome(self.record.rounds, showdowns, outcome_of(game.showdown)):
            raise self._mismatch(fault)

    def _make(self, move: Move) -> Iterator[Move]:
        yield move
        if not _step_if_legal(*self._addresses, move):
            choices = ", ".join(map(format_move, LOOP.legal_moves(self.game, self.rules)))
            raise self._mismatch(f'"{format_move(move)}" is not legal; the moves are: {choices}')
        self._follow()

    def _push(self, cards: int) -> Iterator[Move]:
        for _ in range(cards):
            if self.game.phase != PUSHING:
                raise self._mismatch("no card can be pushed here")
            yield from self._make(PUSH)

    def _turn(self, text: str) -> Iterator[Move]:
        game, turns = self.game, self.game.turns
        for step in text.split(","):
            if game.phase == OVER or game.turns > turns:
                ended = "game" if game.phase == OVER else "turn"
                raise self._mismatch(f'"{step.strip()}" comes after the end of the {ended}')
            try:
                move = _parse_move(step)
            except InputError as error:
                raise self._mismatch(str(error)) from None
            yield from self._make(move)
        if game.turns == turns and game.phase != ACTING:
            raise self._mismatch("the turn ends before a card is played")
        if game.turns == turns:
            yield from self._make(PASS)

    def choices(self) -> Iterator[Move]:
        """Play the record, pausing before each choice to give its move."""
        self._load_tape(0)
        LOOP.start(self.game, self.rules)
        self._follow()
        entries = self.record.turns
        for self.turn, entry in enumerate(entries, 1):
            pushed = _PUSH.fullmatch(entry)
            yield from self._push(int(pushed[1])) if pushed else self._turn(entry)
            push_follows = self.turn < len(entries) and _PUSH.fullmatch(entries[self.turn])
            if self.game.phase == PUSHING and (pushed or not push_follows):
                yield from self._make(PASS)

    def check(self) -> list[Move]:
        """Raises Mismatch, or gives the moves."""
        moves, game, record = list(self.choices()), self.game, self.record
        if game.phase != OVER:
            raise self._mismatch("the record ends, but the game is not over")
        if game.showdowns < len(record.rounds):
            raise self._mismatch(f"{len(record.rounds)} rounds are recorded, not {game.showdowns}")
        if game.dealt < len(self.draws):
            raise self._mismatch(f"{len(self.draws)} draws are recorded, not {game.dealt}")
        if fold(record.result) != result_of(game):
            raise self._mismatch(f'the result is "{result_of(game)}", not "{record.result}"')
        return moves
