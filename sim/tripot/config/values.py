"""Numbers, names and lists as people type them."""

import math
import numbers
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from tripot.config.errors import InputError, unknown

MAX_LIST = 100_000
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_SWITCH = {"true": True, "yes": True, "on": True, "1": True}
_SWITCH |= {"false": False, "no": False, "off": False, "0": False}


def tidy(text: object) -> str:
    return unicodedata.normalize("NFKC", str(text)).strip()


def fold(name: object) -> str:
    """A name with letter case, and the kind of gap between its words, taken out."""
    return re.sub(r"[\s_-]+", "-", tidy(name).casefold())


def counted(amount: float, noun: str) -> str:
    """Such as `1 card` or `2 cards`."""
    return f"{amount:g} {noun}{'' if math.isclose(amount, 1) else 's'}"


def unaccented(name: object) -> str:
    """A folded name, as it is typed on a keyboard with no accents."""
    letters = unicodedata.normalize("NFD", fold(name))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def one_of(
    what: str, name: object, choices: Iterable[str], aliases: Mapping[str, str] | None = None
) -> str:
    """`aliases` gives choices by other names, which are `unaccented`. A choice's own name wins."""
    choices = list(choices)
    if name in choices:
        return str(name)
    folded = fold(name)
    for choice in choices:
        if fold(choice) == folded:
            return choice
    if aliases and (meant := aliases.get(unaccented(name), "")) in choices:
        return meant
    raise unknown(what, name, choices)


def _decimal(value: object) -> Decimal:
    text = re.sub(r"(?<=\d)(_(?=\d)|\s(?=\d{3}\b))", "", tidy(value))
    if re.fullmatch(r"[\d.]+(,[\d.]+)+", text):
        raise InputError(f'"{value}" is ambiguous; write no commas, as in 10000 or 0.35')
    if len(text) > 40 or not _NUMBER.fullmatch(text):
        raise InputError(f'"{str(value)[:40]}" is not a number')
    return Decimal(text)


def whole(value: object) -> int:
    """Takes `1e6` and `1_000_000` too."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value)
    if isinstance(value, str) and re.fullmatch(r"\d{1,3}\.\d{3}", value.strip()):
        raise InputError(f'"{value}" is ambiguous; write it with no point, as in 10000')
    exact = _decimal(value)
    if exact != exact.to_integral_value():
        raise InputError(f'"{value}" is not a whole number')
    return int(exact)


def number(value: object) -> float:
    """Takes `35%` too."""
    text = tidy(value)
    return float(_decimal(text[:-1]) / 100 if text.endswith("%") else _decimal(value))


def fraction(value: object) -> float:
    share = number(value)
    if 1 < share <= 100 and "%" not in str(value):
        raise InputError(f'"{value}" is ambiguous; write {share:g}% or {share / 100:g}')
    if not 0 <= share <= 1:
        raise InputError(f'"{value}" is not between 0 and 1')
    return share


def switch(value: object) -> bool:
    if fold(value) not in _SWITCH:
        raise InputError(f'"{value}" is neither true nor false')
    return _SWITCH[fold(value)]


def several(value: Any) -> list[Any]:
    """The items of a list, or of text with commas. `1..4` stands for 1, 2, 3 and 4."""
    if isinstance(value, os.PathLike):
        return [os.fspath(value)]
    if not isinstance(value, str):
        many = isinstance(value, Iterable) and not isinstance(value, Mapping)
        return list(value) if many else [value]
    items: list[Any] = []
    for item in filter(None, map(str.strip, value.split(","))):
        ends = re.fullmatch(r"(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})", item)
        span = range(int(ends[1]), int(ends[2]) + 1) if ends else [item]
        if not 0 < len(span) <= MAX_LIST - len(items):
            raise InputError(f'"{item}" must run upwards, over at most {MAX_LIST:,} values')
        items.extend(span)
    return items


def flatten(table: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as one, with dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        nested = isinstance(value, Mapping)
        flat |= flatten(value, f"{prefix}{key}.") if nested else {f"{prefix}{key}": value}
    return flat


def assignments(given: Any) -> dict[str, Any]:
    """A table, or one or more `NAME=VALUE` texts, as a flat table."""
    if isinstance(given, Mapping):
        return flatten(given)
    table: dict[str, Any] = {}
    for text in given if isinstance(given, list | tuple) else [given]:
        name, sign, value = (part.strip() for part in str(text).partition("="))
        if not (name and sign and value):
            raise InputError(f'"{text}" must be NAME=VALUE')
        if table.setdefault(name, value) != value:
            raise InputError(f'"{name}" is given twice, as {table[name]} and as {value}')
    return table


def shown(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(shown, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def changes_text(changes: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={shown(value)}" for name, value in changes.items())
