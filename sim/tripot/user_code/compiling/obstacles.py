"""What keeps a user's code from being compiled, in a designer's words."""

import linecache
import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tripot.user_code.source import Code, Source

MIXTURE = "Things of different kinds meet here, such as a list and a tuple. Keep to one kind"
_NUMBAS_WORDS = {
    r"«(.*)»": "{0}",
    r">>> (eq|ne|lt|le|gt|ge)\(": MIXTURE,
    r"constant (list|dict|tuple)": "A list or a dict from outside the function can only be read. "
    "Keep what changes in the state or in view.memory, or copy it with list()",
    r"list\(undefined\)|imprecise": "It cannot be told what this empty list will hold. Append to "
    "it in the function that makes it",
    r"Cannot unify|can't unify|Can't unify": "One name, list or function gives things of two "
    "kinds, such as a number and a list. Keep each to one kind",
    r"getitem\(Tuple|getiter.*Tuple\(": "This tuple holds things of different kinds. Write its "
    "numbers alike, as in (0.0, 0.5, 1.0)",
    r"cannot be set to a value": "The state holds whole numbers, and True or False in a switch. "
    "Round with int() or //, or write bool()",
    r"Unknown attribute '(\w+)'": "Compiled code knows no .{0} here. Write it out with a loop",
    r"float64": "A number that may be a fraction is used where a whole one is needed. Divide "
    "with //, or write int()",
}
_OTHERWISE = "Compiled code cannot work this out. Write it with numbers, tuples, lists and loops"


class Obstacle(NamedTuple):
    file: str
    line: int
    advice: str


class Obstacles(Exception):
    """It holds all that were found."""


class Unsupported(Exception):
    """It holds advice, for whoever knows the line."""


def quoted(advice: str) -> str:
    """So that it can be found again in one of numba's errors."""
    return f"«{advice}»"


def obstacle_in(error: Exception, files: list[str]) -> Obstacle | None:
    """What numba could not do, at the innermost of the user's lines that it names."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    named = "|".join(re.escape(Path(file).name) for file in files)
    if not (files and (place := re.search(rf'File "(?:[^"]*[\\/])?({named})", line (\d+)', text))):
        return None
    file = next(file for file in files if Path(file).name == place[1])
    for pattern, advice in _NUMBAS_WORDS.items():
        if found := re.search(pattern, text[: place.start()]):
            return Obstacle(file, int(place[2]), advice.format(*found.groups()))
    return Obstacle(file, int(place[2]), _OTHERWISE)


def _text_of(file: str, source: Code) -> list[str]:
    if not isinstance(source, Source):
        return linecache.getlines(file)
    texts = {module.file: module.code.decode(errors="replace") for _, module in source.modules}
    return (texts | {source.path: source.text}).get(file, "").splitlines()


def listed(obstacles: Iterable[Obstacle], source: Code) -> str:
    """Each with its line, to end a note about plain Python."""
    lines = []
    for (file, line), alike in groupby(sorted(set(obstacles)), lambda each: each[:2]):
        place = f"line {line}" + f" of {Path(file).name}" * (file != source.path)
        code = "".join(f": {text.strip()[:80]}" for text in _text_of(file, source)[line - 1 : line])
        lines += [f"  {place}{code}", *(f"    {obstacle.advice}." for obstacle in alike)]
    return "\n".join(["To have it compiled, change:", *lines]) if lines else f"{_OTHERWISE}."
