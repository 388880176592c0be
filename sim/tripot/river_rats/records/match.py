"""A game of River Rats in progress, which keeps its story and its record as it goes."""

import itertools
from collections.abc import Iterable

from tripot.config.values import Row
from tripot.game.cases.case import Case, PlayedGame
from tripot.game.cases.driver import Driver
from tripot.game.play.match import Event, Match, Told, people
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.moves import PASS, Move, format_move, parse_move
from tripot.river_rats.engine.state import OVER, PUSHING, TAPE
from tripot.river_rats.fights import fights_of
from tripot.river_rats.records.events import Step, rat_arrives, round_opening
from tripot.river_rats.records.outcomes import outcome_of, result_of
from tripot.river_rats.records.replaying import Replay, load_tape
from tripot.river_rats.records.scene import HOW_TO_PLAY, position_of, scene_of
from tripot_evaluators.cards import SUIT_LETTERS, SUIT_NAMES, Card, card_name, format_cards


def _entry_of(step: Step) -> tuple[int, int]:
    """It is the same for the steps of one turn, or of one push."""
    return int(step.before.turns), int(step.before.showdowns)


def _lines(events: Iterable[Event]) -> list[str]:
    indented = (["", e.text] if e.kind == "heading" else [f"  {e.text}"] for e in events)
    return list(itertools.chain(*indented))


class RatsMatch(Match):
    """With `draws`, it deals those cards."""

    has_secrets = True

    def __init__(self, case: Case, seed: int, number: int, draws: list[Card] | None = None) -> None:
        super().__init__(Driver(case, seed))
        self.rats = fights_of(case.rules).by_order[tuple(case.setup["order"].split("-"))].rats
        self.steps: list[Step] = []
        self.draws, self._script = list[Card](), draws
        LOOP.prepare(self.driver.table, number)
        self.state.taped, self.state.replaying = True, draws is not None
        self._load_tape()
        LOOP.start(self.state, self.rules)
        self._newly_dealt()
        self.events.append([rat_arrives(self.rats[0], 0), *round_opening(self.state, self.rats)])

    def _load_tape(self) -> None:
        if self._script is not None:
            load_tape(self.state.tape, self._script, range(len(self.draws), len(self.draws) + TAPE))

    def _newly_dealt(self) -> list[Card]:
        cards = [int(self.state.tape[i % TAPE]) for i in range(len(self.draws), self.state.dealt)]
        self.draws += cards
        return cards

    @property
    def is_over(self) -> bool:
        return bool(self.state.phase == OVER)

    @property
    def seat(self) -> int:
        return int(self.state.seat)

    @property
    def ending(self) -> str:
        return f"The crew {'wins' if self.state.counts.wins else 'loses'}."

    def name_of(self, move: Move) -> str:
        return format_move(move)

    def _spelt(self, text: str) -> str:
        return format_move(parse_move(text))

    def _make(self, move: Move) -> list[Event]:
        self._load_tape()
        before = self.steps[-1].after if self.steps else self.state.copy()
        LOOP.step(self.state, self.rules, move)
        self.steps.append(step := Step(before, move, self._newly_dealt(), self.state.copy()))
        return [step.move_event(), *step.consequences(self.rats)]

    def scene(self, viewer: int) -> Row:
        return scene_of(self.state, self.rats, self.steps[-1] if self.steps else None, viewer)

    def position(self, viewer: int) -> list[str]:
        return position_of(self.scene(viewer))

    def how_to_play(self) -> list[str]:
        return HOW_TO_PLAY

    def _turns(self) -> tuple[list[str], list[str]]:
        """The record's entries, and the story, which numbers its turns by them."""
        turns, story = list[str](), _lines(self.events[0])
        played = zip(self.steps, self.events[1:], strict=True)
        for _, entry in itertools.groupby(played, lambda pair: _entry_of(pair[0])):
            steps, events = zip(*entry, strict=True)
            start, moves = steps[0].before, [step.move for step in steps if step.move != PASS]
            if moves:
                is_push = start.phase == PUSHING
                turns.append(
                    f"push {len(moves)}" if is_push else ", ".join(map(format_move, moves))
                )
                told = [step.phrase() for step in steps if step.move != PASS or step.refill]
                who = f"player {start.seat + 1} ({format_cards(start.hand) or 'no cards'})"
                story.append(f"  Turn {len(turns)}, {who}: {', '.join(told)}.")
            story += _lines(event for own in events for event in own[1:])
        return turns, story

    def _rows(self, showdowns: list[Row]) -> list[Row]:
        """A record has only showdowns, but a bust may end the last round before its own."""
        rows, game = [row | {"ended_by": "showdown"} for row in showdowns], self.state
        if self.is_over and not self.steps[-1].has_showdown:
            counts = {name: int(game[name]) for name in ("crew_debt", "rat_debt", "jokers")}
            hands = dict.fromkeys(("crew_hand", "rat_hand"))
            rows.append({"winner": "rat", **hands, **counts, "ended_by": "bust"})
        return [row | {"result": result_of(game) if row is rows[-1] else None} for row in rows]

    def told(self) -> Told:
        turns, story = self._turns()
        rounds = [outcome_of(step.after.showdown) for step in self.steps if step.has_showdown]
        has_new_rats = any(rat.name not in SUIT_NAMES for rat in fights_of(self.case.rules).box)
        record: Row = self.heading | {
            "crew": [f"A{SUIT_LETTERS[suit]}" for suit in self.state.aces[: len(self.seats)]],
            "rats": [f"K{SUIT_LETTERS[rat.suit]}" for rat in self.rats],
            **({"rat_names": [rat.name for rat in self.rats]} if has_new_rats else {}),
            "draws": " ".join(map(card_name, self.draws)),
            "turns": turns,
            "rounds": rounds,
            "result": result_of(self.state),
        }
        heading = (
            f"River Rats, {self.case.labels['mode']}, {self.case.labels['strategy']}. "
            f"Crew: {' '.join(record['crew'])}. Rats: {' then '.join(record['rats'])}."
        )
        return Told([heading, *story, "", self.ending], record, self._rows(rounds))


def reopen(game: PlayedGame, record: Row) -> tuple[RatsMatch, list[Move]]:
    replay = Replay(record)
    moves, players = replay.check(), int(replay.game.players)
    crew = ",".join(SUIT_NAMES[suit] for suit in replay.game.aces[:players])
    setup = {"order": "-".join(replay.order), "crew": crew}
    case = Case(game, "", replay.settings, people(game, players), {}, setup, "")
    return RatsMatch(case, 0, 0, replay.draws), moves
