"""Reading `--target`: one value for all modes, one for each in turn, or MODE=VALUE."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import assignments, counted, fraction, number, several

_DECIMAL_COMMA = re.compile(r"(?:^|,)\s*(\d+,\d+\s*%?)\s*(?:$|,)")


def _check_commas(texts: list[Any]) -> None:
    for text in texts:
        if found := _DECIMAL_COMMA.search(str(text)):
            mended = found[1].replace(",", ".")
            raise InputError(f'"{found[1]}" has a comma, which separates values; write {mended}')


def _by_name(
    items: list[Any], read: Callable[[Any], float], mode_named: Callable[[str], str]
) -> dict[str, float]:
    targets: dict[str, float] = {}
    for name, value in (pair for item in items for pair in assignments(item).items()):
        mode, target = mode_named(name), read(value)
        if targets.setdefault(mode, target) != target:
            raise InputError(f'"{mode}" is given twice, as {targets[mode]:g} and as {target:g}')
    return targets


def read_targets(
    given: Any, picked: list[str], mode_named: Callable[[str], str], *, is_mean: bool
) -> dict[str, float]:
    """By mode. Values with no name are for the `picked` modes."""
    read = number if is_mean else fraction
    parts = given if isinstance(given, list) else [given]
    items = [item for part in parts for item in several(part)]
    if not items or any(isinstance(item, Mapping) or "=" in str(item) for item in items):
        return _by_name(items, read, mode_named)
    if not (is_mean and len(items) == len(picked)):
        _check_commas([part for part in parts if isinstance(part, str)])
    if len(items) not in (1, len(picked)):
        raise InputError(
            f"{len(items)} values for {counted(len(picked), 'mode')}; write MODE=VALUE"
        )
    return dict(zip(picked, map(read, items * len(picked)), strict=False))
