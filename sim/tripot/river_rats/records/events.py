"""What a move did, found from the states before and after it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

from tripot.game.play.match import Event
from tripot.river_rats.engine import moves
from tripot.river_rats.engine.moves import Move, card_in, incoming, kind_of
from tripot.river_rats.engine.state import OVER, PUSHING, Rules, State
from tripot.river_rats.engine.view import plays_face_down, rules_of
from tripot.river_rats.fights import PLACES
from tripot.river_rats.rats import Rat
from tripot.river_rats.records.description import listed, rat_told
from tripot.river_rats.rules import PATTERNS
from tripot.river_rats.wording import effects_told
from tripot_evaluators.cards import HAND_NAMES, JOKER, Card, Cards, card_name


def mask_of(cards: Sequence[Card]) -> Cards:
    return sum(1 << int(card) for card in cards)


def hidden_cards(game: State) -> list[Card]:
    return list(game.hidden[: game.hidden_count].tolist())


def rat_arrives(rat: Rat, place: int) -> Event:
    ability = f" Its ability: {effects_told(rat.ability)}." if rat.ability else ""
    return Event(f"The {PLACES[place]} Rat ({rat.name}) comes out.{ability}", "result")


def round_opening(game: State, rats: Sequence[Rat]) -> list[Event]:
    opened = f" The collective hand opens with {listed(game.collective)}." * bool(game.collective)
    return [
        Event(f"Round {game.counts.rounds}.", "heading"),
        Event(rat_told(game, [rat.name for rat in rats])),
        Event(
            f"Prediction: {PATTERNS[game.prediction]} ({card_name(game.prediction_card)}). "
            f"Stake: {game.stake}. Market: {listed(game.market)}.{opened}"
        ),
    ]


@dataclass
class Step:
    before: State
    move: Move
    dealt: list[Card]
    after: State

    @cached_property
    def rules(self) -> Rules:
        """Those that the move was made under."""
        return rules_of(self.before)

    @cached_property
    def is_face_down(self) -> bool:
        return kind_of(self.move) == moves.PLAY and bool(plays_face_down(self.before, self.rules))

    @cached_property
    def has_showdown(self) -> bool:
        return bool(self.after.showdowns > self.before.showdowns)

    @cached_property
    def beats_rat(self) -> bool:
        return self.has_showdown and bool(self.after.showdown.rat_debt >= self.rules.rat_debt_limit)

    @cached_property
    def loses_game(self) -> bool:
        return bool(self.after.phase == OVER and not self.after.counts.wins)

    @cached_property
    def stake(self) -> int:
        """Of the round that the move was made in."""
        raised = self.rules.raise_size * (kind_of(self.move) == moves.RAISE)
        return int(self.before.stake + raised)

    @cached_property
    def face_down(self) -> Cards:
        """The cards that were played face down in that round."""
        played = 1 << card_in(self.move) if self.is_face_down else 0
        return int(reduce(or_, self.before.face_down.tolist(), played))

    @cached_property
    def refill(self) -> Cards:
        """The cards that topped up the Market."""
        kind, market, card = kind_of(self.move), int(self.before.market), 1 << card_in(self.move)
        if kind in (moves.TAKE, moves.DISCARD):
            market &= ~card
        elif kind in (moves.OFFER, moves.SWAP):
            market |= card
        elif kind == moves.STOCK:
            market |= mask_of(self.dealt[:1])
        return int(self.after.market) & ~market

    def _place_of(self, card: Card) -> str:
        return "the Market" if self.before.market >> card & 1 else "the hand"

    def _action(self, *, secrets: bool) -> str:
        before, card, other = self.before, card_in(self.move), incoming(self.move)
        name, dealt = card_name(card), card_name(self.dealt[0]) if self.dealt else "nothing"
        match kind_of(self.move):
            case moves.DRAW:
                return f"draws {dealt if secrets else 'a card'}"
            case moves.TAKE:
                return f"takes {name} from the Market"
            case moves.PLAY if self.is_face_down:
                return f"plays {name if secrets else 'a card'} face down"
            case moves.PLAY:
                return f"plays {name}"
            case moves.OFFER:
                return f"puts {name} in the Market"
            case moves.STOCK:
                return f"deals {dealt} to the Market"
            case moves.SWAP:
                return f"swaps {name} out for {card_name(other)} from {self._place_of(other)}"
            case moves.RAISE:
                return f"raises the stake to {self.stake}"
            case moves.PEEK:
                return f"turns up the Rat's hidden {card_name(before.hidden[0])}"
            case moves.DISCARD:
                return f"discards {name} from {self._place_of(card)}"
            case moves.WILD:
                return "adds a Joker to the collective hand"
            case moves.REMOVE:
                return f"spends a Joker to remove the Rat's {name}"
            case moves.REMOVE_HIDDEN:
                which = f" ({card_name(before.hidden[0])})" * secrets
                return f"spends a Joker to remove a hidden card{which}"
            case moves.PUSH if self.after.counts.busts > before.counts.busts:
                return f"pushes {dealt}: a bust, which costs {self.rules.bust_debt} Debt"
            case moves.PUSH:
                return f"pushes {dealt}"
            case moves.PASS if before.phase == PUSHING:
                return "stops pushing" if before.pushed else "does not push"
        return "ends the turn"

    def phrase(self, *, secrets: bool = True) -> str:
        """Such as `takes Qs from the Market (the Market gets 3d)`."""
        refill = 0 if self.beats_rat else self.refill
        return self._action(secrets=secrets) + f" (the Market gets {listed(refill)})" * bool(refill)

    def move_event(self) -> Event:
        seat = int(self.before.seat)
        text, veiled = (f"Player {seat + 1} {self.phrase(secrets=s)}." for s in (True, False))
        if kind_of(self.move) == moves.REMOVE_HIDDEN:
            return Event(text, "move", veiled)
        return Event(text, "move", None if self.rules.open_hands else veiled, (seat,))

    def _showdown(self) -> Iterator[Event]:
        before, last, rules = self.before, self.after.showdown, self.rules
        if self.face_down:
            yield Event(f"The crew turns up its face-down {listed(self.face_down)}.")
        if before.hidden_count:
            yield Event(f"The Rat turns up {listed(mask_of(hidden_cards(before)))}.")
        yield Event(
            f"Showdown: {HAND_NAMES[last.crew_hand]} ({listed(last.crew_cards)}) against "
            f"{HAND_NAMES[last.rat_hand]} ({listed(last.rat_cards | JOKER * rules.rat_has_wild)})."
        )
        if self.after.counts.jokers_earned > before.counts.jokers_earned:
            yield Event("The prediction is met, which unlocks a Joker.")
        extra = 0 if last.won else int(rules.lost_round_debt)
        yield Event(
            f"The {'crew' if last.won else 'Rat'} wins the round, with a stake of {self.stake}"
            + f" and {extra} more Debt" * bool(extra)
            + f". Crew Debt {last.crew_debt}, Rat Debt {last.rat_debt}, Jokers {last.jokers}.",
            "result",
        )

    def _fall(self, rats: Sequence[Rat]) -> Iterator[Event]:
        place = int(self.rules.rats_beaten)
        rat, is_last = rats[place], place + 1 == len(rats)
        reward = f" Its reward: {effects_told(rat.reward)}." if rat.reward and not is_last else ""
        yield Event(f"The {PLACES[place]} Rat ({rat.name}) is beaten.{reward}", "result")
        if self.after.crew_debt != self.after.showdown.crew_debt:
            yield Event(f"The crew's Debt falls to {self.after.crew_debt}.")
        if self.refill:
            yield Event(f"The Market gets {listed(self.refill)}.")
        if not is_last:
            yield rat_arrives(rats[place + 1], place + 1)

    def _sudden_loss(self) -> Event:
        """One that no lost showdown explains."""
        debt, limit = self.after.crew_debt, rules_of(self.after).crew_debt_limit
        cause = "The crew's Debt is" if self.has_showdown else "The bust brings the crew's Debt to"
        return Event(f"{cause} {debt}, and the game is lost at {limit}.", "result")

    def consequences(self, rats: Sequence[Rat]) -> Iterator[Event]:
        if self.has_showdown:
            yield from self._showdown()
        if self.beats_rat:
            yield from self._fall(rats)
        if self.after.deck_size != self.before.deck_size - len(self.dealt):
            yield Event("The deck runs out, and the discards are shuffled into a new one.")
        if self.loses_game and (not self.has_showdown or self.after.showdown.won):
            yield self._sudden_loss()
        if self.has_showdown and self.after.phase != OVER:
            yield from round_opening(self.after, rats)
