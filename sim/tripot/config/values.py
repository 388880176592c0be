"""Numbers, names and lists as people type them."""

import math
import numbers
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from tripot.config.errors import InputError, unknown, warn

Row = dict[str, Any]
MAX_LIST = 100_000
MAX_NAME = 4096
_DECIMAL_COMMA = re.compile(r"=\s*+(\d++,\d++)\s*+%?\s*+(?![^,@])")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
SWITCH = {"true": True, "yes": True, "on": True, "1": True}
SWITCH |= {"false": False, "no": False, "off": False, "0": False}


def tidy(text: object) -> str:
    text = str(text).strip()
    if len(text) > MAX_NAME:  # Normalising a long run of accents takes quadratic time.
        raise InputError(f'"{text[:20]}..." is longer than the limit of {MAX_NAME:,} characters')
    return unicodedata.normalize("NFKC", text).strip()


def fold(name: object) -> str:
    """A name with letter case, and the kind of gap between its words, taken out."""
    return re.sub(r"[\s_\u2010-\u2015-]+", "-", tidy(name).casefold())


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
    if span := re.fullmatch(r"(\d{1,18}) ?[-–] ?(\d{1,18})", text):
        raise InputError(
            f'"{text}" is not a number; where a list may go, write {span[1]}..{span[2]}'
        )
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
    if fold(value) not in SWITCH:
        raise InputError(f'"{value}" is neither true nor false')
    return SWITCH[fold(value)]


def several(value: Any) -> list[Any]:
    """The items of a list, or of text with commas. `1..4` stands for 1, 2, 3 and 4."""
    if isinstance(value, os.PathLike):
        return [os.fspath(value)]
    if not isinstance(value, str):
        many = isinstance(value, Iterable) and not isinstance(value, Mapping)
        return list(value) if many else [value]
    if comma := _DECIMAL_COMMA.search(value):
        typed = comma[1][:40]
        raise InputError(
            f'the comma in "{typed}" would start a new item of the list; '
            f"write decimals with a point, as in {typed.replace(',', '.')}"
        )
    items: list[Any] = []
    for item in filter(None, map(str.strip, value.split(","))):
        ends = re.fullmatch(r"(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})", item)
        span = range(int(ends[1]), int(ends[2]) + 1) if ends else [item]
        if not 0 < len(span) <= MAX_LIST - len(items):
            raise InputError(f'"{item}" must run upwards, over at most {MAX_LIST:,} values')
        items.extend(span)
    return items


def warn_of_repeats(name: str, given: Sequence[Any]) -> None:
    """For what takes one value, which is then the last."""
    if dropped := [shown(value)[:60] for value in given if value != given[-1]]:
        kept = shown(given[-1])[:60]
        warn(f"{name} takes one value, so {kept} replaces {', '.join(dropped)}")


def flatten(*tables: Mapping[Any, Any]) -> dict[str, Any]:
    """Nested tables as one, with dotted keys."""
    given: dict[str, list[Any]] = {}
    for table in tables:
        for name, value in _leaves(table, ""):
            given.setdefault(name, []).append(value)
    for name, repeats in given.items():
        if len(repeats) > 1:
            warn_of_repeats(name, repeats)
    return {name: repeats[-1] for name, repeats in given.items()}


def _leaves(table: Mapping[Any, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    if len(prefix) > MAX_NAME:
        raise InputError(f"a key is longer than the limit of {MAX_NAME:,} characters")
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def assignments(given: Any) -> dict[str, Any]:
    """A table, or one or more `NAME=VALUE` texts, as a flat table."""
    if isinstance(given, Mapping):
        return flatten(given)
    table: dict[str, tuple[str, str]] = {}
    for text in given if isinstance(given, list | tuple) else [given]:
        name, sign, value = (part.strip() for part in str(text).partition("="))
        if not (name and sign and value):
            raise InputError(f'"{text}" must be NAME=VALUE')
        if (first := table.setdefault(fold(name), (name, value))[1]) != value:
            raise InputError(f'"{name}" is given twice, as {first} and as {value}')
    return dict(table.values())


def shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(shown, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def changes_text(changes: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={shown(value)}" for name, value in changes.items())


def split_settings(text: str) -> list[str]:
    """`NAME@A=1@B=2` as `NAME`, `A=1` and `B=2`."""
    return re.split(r"@(?=[\w -]+=)", text)


def listed(words: Sequence[str], last: str = "and") -> str:
    """Such as `a, b and c`."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
