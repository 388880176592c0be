"""The network's inputs: their number is fixed, and those of one position fit in their list."""

import ast
import inspect
import subprocess
import sys
import textwrap

from tripot_strategies.river_rats.learned.context import note_fight, note_turn
from tripot_strategies.river_rats.learned.inputs import (
    FIRST_RELEASE_INPUTS,
    INPUTS,
    MAX_ACTIVE,
    MAX_SCALED,
    mark,
    mark_row,
    mark_row_at,
)
from tripot_strategies.river_rats.learned.judging import note_move
from tripot_strategies.river_rats.learned.rule_inputs import ROOM, _mark_steps

ONE_MORE_KIND = """
import sys
from tripot.river_rats.engine import moves
assert not any("learned" in module for module in sys.modules)
moves.KINDS += 1
from tripot.config.settings import Attachment
from tripot_strategies.river_rats.learned.shipped import USUAL
from tripot_strategies.river_rats.learned.weights import weights_in
print(len(weights_in(Attachment.read(USUAL)).network.first[0]))
"""


def most_marks(function, counted=mark_row):
    """A bound read from the source: the longer side of every `if`, and every turn of every loop."""
    if function in (mark_row, mark_row_at, _mark_steps):  # The last keeps within ROOM by itself.
        return function is counted
    if not inspect.isfunction(function) or "inputs" not in inspect.signature(function).parameters:
        return 0
    tree, names = ast.parse(textwrap.dedent(inspect.getsource(function))), function.__globals__
    assigned = {
        ast.unparse(node.targets[0]): node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign)
    }

    def turns(items):
        match items:
            case ast.Call(func=ast.Name(id="enumerate"), args=[inner]):
                return turns(inner)
            case ast.Name(id=name) if name in assigned:
                return turns(assigned[name])
            case ast.Tuple(elts=parts) if not any(isinstance(p, ast.Starred) for p in parts):
                return len(parts)
        return len(eval(ast.unparse(items), dict(names)))

    def total(nodes):
        return sum(map(marks, nodes))

    def marks(node):
        if isinstance(node, ast.If):
            return marks(node.test) + max(total(node.body), total(node.orelse))
        inside = total(ast.iter_child_nodes(node))
        if isinstance(node, ast.Call) and "inputs" in map(ast.unparse, node.args):
            return inside + most_marks(eval(ast.unparse(node.func), dict(names)), counted)
        assert not (inside and isinstance(node, ast.While)), "a while loop has no bound"
        return inside * turns(node.iter) if inside and isinstance(node, ast.For) else inside

    return marks(tree)


def twice(inputs):
    mark(inputs), mark(inputs)


def test_the_bound_counts_branches_loops_and_calls():
    def example(inputs, a, b):
        both = (a, b)
        for _ in enumerate(both):
            for _ in range(3):
                if a:
                    mark(inputs)
                else:
                    twice(inputs)
        mark(inputs)

    assert most_marks(example) == 2 * 3 * 2 + 1


def test_no_position_can_mark_more_inputs_than_there_is_room_for():
    parts = note_fight, note_turn, note_move
    assert 100 < ROOM + sum(map(most_marks, parts)) <= MAX_ACTIVE
    assert 40 < sum(most_marks(part, mark_row_at) for part in parts) <= MAX_SCALED


def test_the_inputs_are_those_that_stored_weights_have_rows_for():
    assert (FIRST_RELEASE_INPUTS, INPUTS) == (5240, 7488)


def test_weights_still_load_when_the_engine_gains_a_kind_of_move():
    assert subprocess.check_output([sys.executable, "-c", ONE_MORE_KIND], text=True) == "7488\n"
