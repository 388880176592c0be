"""The kernels that play any engine. They are made for each one, so that its rules are merged in."""

from functools import cached_property
from typing import Annotated, Any

from tripot.bots.seat import Player, take_seat
from tripot.game.kernel.engine import MAX_SEATS, OVER, Engine, Hooks, Moves, fixed_rules
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.calls import call, entry_address, is_raised
from tripot_evaluators.jit.structs import Array, Struct, address_of, new, struct_at, words_at
from tripot_evaluators.rng import split


@inlined
def _no_move(game: Any, player: Player) -> int:
    return FAILED


def _table_for(engine: Engine) -> Any:
    class Table(Struct):
        """All that is fixed for a row of games, and the game being played."""

        seats: Annotated[Array, Player, MAX_SEATS]
        game: engine.State  # type: ignore[name-defined]
        rules: engine.Rules  # type: ignore[name-defined]
        setup: engine.Setup  # type: ignore[name-defined]
        players: int
        stream: int
        number: int
        stop: int  # the address of a flag

    return Table


class Loop:
    """Each kernel is compiled when it is first used."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.Table = engine, _table_for(engine)
        self._make_table_kernels(engine)
        self._make_hooks(engine)

    def _make_table_kernels(self, engine: Engine) -> None:
        set_table, start, turn = engine.set_table, engine.start, engine.turn
        look, apply, rules_in_force = engine.look, engine.apply, engine.rules_in_force
        has_any_move, any_move = bool(engine.any_move), engine.any_move or _no_move

        @compiled
        def clear_table(table: Any, number: int) -> None:
            """The luck of game `number` depends on that and the table's stream alone."""
            table.number, stream = number, split(table.stream, number)
            set_table(table.game, table.setup, table.players, stream)
            for seat in range(table.players):
                take_seat(table.seats[seat], stream, seat)

        @inlined
        def ask(table: Any) -> int:
            player = table.seats[turn(table.game)]
            if has_any_move and player.at_random:
                return any_move(table.game, player)
            view = look(table.game, table.rules)
            return call(player.decide, view, rules_in_force(view, table.rules), player)

        def play_games(table: Any, first: int, counts: Array) -> int:
            """Play from game `first` on, one for each row of `counts`. Say how many ended."""
            game, rules = table.game, table.rules
            for row in range(len(counts)):
                clear_table(table, first + row)
                start(game, rules)
                while turn(game) >= 0:
                    move = ask(table)
                    if move == FAILED or is_raised(table.stop):
                        return row
                    apply(game, rules, move)
                if turn(game) != OVER:
                    return row
                counted = words_at(address_of(game.counts), counts.shape[1])
                for column in range(len(counted)):
                    counts[row, column] = counted[column]
            return len(counts)

        def begin(game: Any, rules: Any) -> int:
            start(game, rules)
            return turn(game)

        self.clear_table, self.play_games, self.start = (
            clear_table,
            kernel(play_games),
            kernel(begin),
        )
        self.prepare = kernel(lambda table, number: clear_table(table, number))
        self.choice = kernel(lambda table: ask(table))

    def _make_hooks(self, engine: Engine) -> None:
        turn, look, apply = engine.turn, engine.look, engine.apply
        list_moves, imagine, score = engine.list_moves, engine.imagine, engine.score
        in_force = engine.rules_in_force

        def step(game: Any, rules: Any, move: int) -> int:
            apply(game, rules, move)
            return turn(game)

        def count_moves(view: Any, rules: Any, moves: Moves) -> int:
            list_moves(view, rules, moves)
            return moves.length

        self.step, self.list_moves = kernel(step), kernel(count_moves)
        self.look = kernel(lambda game, rules: address_of(look(game, rules)))
        self.in_force = kernel(lambda view, rules: address_of(in_force(view, rules)))
        self.imagine = kernel(lambda view, rules, luck, world: imagine(view, rules, luck, world))
        self.score = kernel(lambda game, seat: score(game, seat))
        points, was_shown = engine.points or score, engine.was_shown or score
        self.points = kernel(lambda game, seat: points(game, seat))
        self.was_shown = kernel(lambda game, seat: was_shown(game, seat))

    def address_by_seat(self, hook: Any) -> int:
        """Of `points` or `was_shown`, which only some games have."""
        return entry_address(hook, self.engine.State, int)

    @cached_property
    def list_moves_address(self) -> int:
        return entry_address(self.list_moves, self.engine.View, self.engine.Rules, Moves)

    @cached_property
    def step_address(self) -> int:
        return entry_address(self.step, self.engine.State, self.engine.Rules, int)

    @cached_property
    def hooks(self) -> Hooks:
        state, view, rules = self.engine.State, self.engine.View, self.engine.Rules
        hooks = new(Hooks)
        hooks.step, hooks.list_moves = self.step_address, self.list_moves_address
        hooks.imagine = entry_address(self.imagine, view, rules, int, state)
        hooks.look = entry_address(self.look, state, rules)
        hooks.score = entry_address(self.score, state, int)
        if self.engine.rules_in_force is not fixed_rules:
            hooks.rules_in_force = entry_address(self.in_force, view, rules)
        return hooks

    def legal_moves(self, view: Any, rules: Any) -> list[int]:
        """The moves of a view, or of a state that starts with one."""
        moves = new(Moves)
        self.list_moves(struct_at(address_of(view), self.engine.View), rules, moves)
        return list(moves.items[: moves.length].tolist())
