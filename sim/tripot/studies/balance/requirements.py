"""Reading `--require`: one comparison between sums and products of settings. It is never run."""

import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from tripot.config.errors import InputError
from tripot.config.rulebook import EVERY_MODE, Variant
from tripot.config.values import number, tidy
from tripot.studies.balance.spaces import is_number

MAX_LENGTH = 200
Values = Callable[[str], Any]
"""Gives the value of a setting."""
Sum = Callable[[Values], Any]

_COMPARISONS = {
    **dict.fromkeys(("<=", "≤"), operator.le),
    **dict.fromkeys((">=", "≥"), operator.ge),
    **dict.fromkeys(("!=", "≠"), operator.ne),
    **dict.fromkeys(("==", "="), operator.eq),
    "<": operator.lt,
    ">": operator.gt,
}
_LEVELS = ({"+": operator.add, "-": operator.sub}, {"*": operator.mul})
"""Those that bind less tightly come first."""
_SHAPE = 'write one comparison, such as "a + 2 * b <= 10", where a and b are settings'


class Requirement:
    """`mode` is the one mode that it is about, if any, and `names` are its settings."""

    def __init__(self, text: str, variant: Variant) -> None:
        if len(text := tidy(text)) > MAX_LENGTH:
            raise InputError(f"it is longer than the limit of {MAX_LENGTH} characters")
        parts = [part.strip() for part in re.split(f"({'|'.join(_COMPARISONS)})", text)]
        if len(parts) != 3 or not all(parts):
            raise InputError(_SHAPE)
        self.text, self.mode, self.names, self._variant = text, EVERY_MODE, list[str](), variant
        self._compare = _COMPARISONS[parts[1]]
        self._sides = self._choice(parts[0], parts[2]) or [self._side(parts[n]) for n in (0, 2)]
        if not self.names:
            raise InputError("it names no setting")

    def holds(self, values: Values) -> bool:
        return bool(self._compare(*(side(values) for side in self._sides)))

    def _setting(self, word: str) -> tuple[str, Any]:
        """Its usual name, and its value in the present rules."""
        variant = self._variant
        mode, name = variant.locate(word)
        if mode and self.mode not in (EVERY_MODE, mode):
            raise InputError(f"it may speak of one mode, and not of both {self.mode} and {mode}")
        self.mode = mode or self.mode
        self.names.append(name)
        return name, variant.book.value_of(variant.rules(mode), name)

    def _choice(self, word: str, given: str) -> list[Sum]:
        """The sides of `SETTING = VALUE`, if that setting is a switch or a name."""
        if not re.fullmatch(r"[^\W\d][\w.]*", word):
            return []
        name, present = self._setting(word)
        if is_number(present) or self._compare not in (operator.eq, operator.ne):
            return []
        if isinstance(present, list):
            raise InputError(f"{name} is a list, which balance never changes")
        value = self._variant.book.read_value(name, given.strip("\"'"))
        return [lambda values: values(name), lambda _: value]

    def _side(self, text: str) -> Sum:
        words = re.findall(r"[\w.]+%?|\S", text)[::-1]
        side = self._sum(words)
        if words:
            raise InputError(f'"{words[-1]}" is out of place; {_SHAPE}')
        return side

    def _sum(self, words: list[str], level: int = 0) -> Sum:
        """Takes what it reads off the end of `words`."""
        if level == len(_LEVELS):
            return self._term(words)
        total = self._sum(words, level + 1)
        while words and words[-1] in _LEVELS[level]:
            total = _joined(_LEVELS[level][words.pop()], total, self._sum(words, level + 1))
        return total

    def _term(self, words: list[str]) -> Sum:
        word = words.pop() if words else ""
        if word == "-":
            return _joined(operator.sub, lambda _: 0, self._term(words))
        if word == "(":
            inner = self._sum(words)
            if not words or words.pop() != ")":
                raise InputError("a bracket is not closed")
            return inner
        if re.match(r"[\d.]", word):
            constant = _exact(number(word))
            return lambda _: constant
        if not re.match(r"\w", word):
            raise InputError(f"a number or a setting is missing; {_SHAPE}")
        name, present = self._setting(word)
        if not isinstance(present, int | float):
            raise InputError(f'{name} is not a number; compare it alone, as in "{name} != VALUE"')
        return lambda values: _exact(values(name))


def _exact(value: float) -> Fraction:
    """As it is written, so that 0.1 + 0.2 is 0.3. A switch counts as 0 or 1."""
    return Fraction(str(float(value)))


def _joined(join: Callable[[Any, Any], Any], left: Sum, right: Sum) -> Sum:
    return lambda values: join(left(values), right(values))
