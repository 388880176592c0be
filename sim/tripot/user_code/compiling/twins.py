"""The compiled twin of a user's function, with those of every function of theirs that it calls."""

import ast
import hashlib
import inspect
import warnings
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from numba.extending import is_jitted

from tripot.user_code.call_graph import callees, definition_of, is_users, reachable
from tripot.user_code.compiling.constants import check_class, frozen
from tripot.user_code.compiling.lifting import lift
from tripot.user_code.compiling.linking import Linking
from tripot.user_code.compiling.lowering import IS_USERS, as_in_python, found, stop_at_obstacles
from tripot.user_code.compiling.obstacles import Obstacle, Obstacles, Unsupported, obstacle_in
from tripot.user_code.compiling.pruning import prune
from tripot.user_code.compiling.rewrites import collect_yields, limit_depth, rewrite
from tripot.user_code.compiling.scopes import make_names_unique, without_annotations
from tripot.user_code.compiling.subset import Subset, changes_things
from tripot.user_code.compiling.unset import watch_unset
from tripot.user_code.compiling.variables import Reading, Variables
from tripot.user_code.syntax import deep_stack, is_generator
from tripot_evaluators.jit import allocating, checked
from tripot_evaluators.jit.calls import entry_address
from tripot_evaluators.jit.fingerprint import is_tripot

Change = Callable[[ast.FunctionDef], None]
_UNREADABLE = "The text of this function cannot be read. Write it with `def`, in a file"
_CIRCULAR = "This function calls itself by way of another. Write it with a loop"


@cache
def _compiler() -> bytes:
    """What a twin depends on besides the user's code."""
    files = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


@cache
def _with_defaults(kind: Any) -> Any:
    """numba would make a shorter tuple where a NamedTuple's last fields are left out."""
    fields, space = ", ".join(kind._fields), {"__name__": __name__, "_kind": kind}
    make = eval(f"lambda {fields}: _kind({fields})", space)
    make.__defaults__ = tuple(map(frozen, kind._field_defaults.values()))
    return checked(make)


def _changes_things(function: Any) -> bool:
    definitions = map(definition_of, reachable(function))
    return any(node is None or changes_things(node) for node in definitions)


def _may_never_end(function: Any) -> bool:
    node = definition_of(function)
    return node is None or any(isinstance(inner, ast.While) for inner in ast.walk(node))


class Twins:
    """numba compiles a twin when a kernel first calls it. `obstacles` gathers all that are met."""

    def __init__(self, obstacles: list[Obstacle], varying: Collection[str] = ()) -> None:
        self.obstacles, self.variables = obstacles, Variables(varying)
        self.files: list[str] = []
        self._made: dict[FunctionType, Any] = {}
        self._lost: list[Any] = []
        """The functions whose result is unknown, for an obstacle."""

    def of(self, function: Any, change: Change | None = None) -> Any:
        """`change` alters its definition first, and the twin is then for this caller alone."""
        if not isinstance(function, FunctionType):
            return function.twin() if hasattr(function, "twin") else None
        if change:
            return self._make(function, change)
        if function not in self._made:
            self._made[function] = None
            self._made[function] = self._make(function, None)
        return self._made[function]

    def _stand_in(self, thing: Any) -> Any:
        is_tripots = is_tripot(str(getattr(thing, "__module__", "")))
        if isinstance(thing, FunctionType) and is_users(thing):
            return self.of(thing)
        if is_tripots and hasattr(thing, "twin"):
            return thing.twin()
        if isinstance(thing, type) and issubclass(thing, tuple) and thing is not tuple:
            check_class(thing)
            return _with_defaults(thing) if thing._field_defaults else thing  # type: ignore[attr-defined]
        if is_jitted(thing) or (is_tripots and isinstance(thing, FunctionType)):
            return thing
        if isinstance(thing, type) and thing.__module__ != "builtins":
            raise Unsupported("Compiled code makes no objects. Use a tuple or a NamedTuple")
        if callable(thing):
            raise Unsupported
        return frozen(thing)

    def _make(self, function: FunctionType, change: Change | None) -> Any:
        file, first = function.__code__.co_filename, function.__code__.co_firstlineno
        if (node := definition_of(function)) is None:
            self.obstacles.append(Obstacle(file, first, _UNREADABLE))
            self._lost.append(function)
            return None
        self.files.append(file)
        faults = []
        if function in reachable(*(other for other in callees(function) if other is not function)):
            faults.append((first, _CIRCULAR))
        node.args.defaults, node.decorator_list = [], []
        without_annotations(node)
        own = make_names_unique(node)
        if change:
            change(node)
        elif is_generator(node):
            collect_yields(node)
        linking = Linking(function, own, self._stand_in, self.variables)
        linking.generic_visit(node)
        try:
            defaults = tuple(map(frozen, function.__defaults__ or ()))
        except Unsupported as error:
            defaults, faults = (), [*faults, (first, error.args[0])]
        faults += [*linking.obstacles, *self._subset(node, linking.things).obstacles()]
        self.obstacles += [Obstacle(file, *each) for each in faults]
        lines = {obstacle.line for obstacle in self.obstacles if obstacle.file == file}
        lost = {n for n, thing in linking.things.items() if any(thing is f for f in self._lost)}
        if not prune(node, lines, lost):
            self._lost.append(function)
        itself = next((n for n, thing in linking.things.items() if thing is function), None)
        try:
            return self._build(node, file, linking.space, defaults, None if change else itself)
        except Exception:
            if not self.obstacles:
                raise
            self._lost.append(function)
            return None

    @staticmethod
    def _subset(node: ast.FunctionDef, things: dict[str, Any]) -> Subset:
        functions = {name: thing for name, thing in things.items() if is_users(thing)}
        lazy = {name for name, thing in functions.items() if inspect.isgeneratorfunction(thing)}
        changing = {name for name, thing in functions.items() if _changes_things(thing)}
        return Subset(node, lazy, changing | {n for n in lazy if _may_never_end(things[n])})

    def _build(
        self, node: ast.FunctionDef, file: str, space: dict[str, Any], defaults: Any, itself: Any
    ) -> Any:
        rewrite(node)
        if itself:
            limit_depth(node, itself)
        node.name, defaults = "_twin_" + node.name, (*defaults, *[0] * bool(itself))
        definitions = [*lift(node), node]
        for each in definitions:
            watch_unset(each)
            Reading(space).visit(each)
        tree = ast.fix_missing_locations(ast.Module(list(definitions), []))
        space |= {"__name__": __name__, IS_USERS: True}
        exec(compile(tree, file, "exec"), space)
        function = space[node.name]
        function.__defaults__ = defaults or None
        space |= {each.name: as_in_python(space[each.name]) for each in definitions}
        if not itself:
            return space[node.name]
        # numba links a call to itself only if the types are the same, as they are from inside.
        space[itself] = space[node.name]
        return as_in_python(FunctionType(function.__code__, space, None, function.__defaults__))


def _kernel(entry: Any, obstacles: list[Obstacle]) -> Any:
    inner = checked(entry)

    def guarded(first: int, second: int, third: int) -> int:
        stop_at_obstacles()
        return inner(first, second, third)

    guarded.__module__ = entry.__module__  # Its name tells users what is being compiled.
    vars(guarded)["depends_on"] = _compiler(), len(obstacles)  # for its fingerprint
    return allocating(guarded)


def compile_entry(
    make_entry: Callable[[Twins], Any], varying: Collection[str] = ()
) -> tuple[int, Any]:
    """The address and kernel of a function of three whole numbers, which calls twins.

    The constants with `varying` names are variables, unless numba must know one's value, as to
    cut a tuple. It raises Obstacles.
    """
    found.set(obstacles := list[Obstacle]())
    with deep_stack(), warnings.catch_warnings(action="ignore"):
        while True:
            kernel = _kernel(make_entry(twins := Twins(obstacles, varying)), obstacles)
            try:
                return entry_address(kernel, int, int, int), kernel
            except Exception as error:
                new = obstacle_in(error, twins.files)
            if varying:
                return compile_entry(make_entry)
            if not new or new[:2] in {known[:2] for known in obstacles}:
                raise Obstacles(*obstacles)
            obstacles.append(new)
