"""What `balance` varies and `--ablate` switches off in a designer's game, unless they are told."""

from typing import Any

import numpy as np

from tripot.config.rulebook import Changes
from tripot.own_game.language.declarations import Setting
from tripot.own_game.language.definition import Definition

_MOST_VALUES = 21


def _values(rule: Setting) -> list[Any]:
    """The whole range: every value of a short one, and evenly spread ones of a long one."""
    if not rule.limits or rule.is_choice:
        return list(rule.limits or (False, True))
    spread = np.linspace(rule.limits[0], rule.limits[1], _MOST_VALUES).tolist()
    is_whole = isinstance(rule.default, int)
    return sorted({round(value) if is_whole else float(f"{value:.6g}") for value in spread})


def knobs_of(definition: Definition) -> dict[str, dict[str, list[Any]]]:
    knobs = {name: _values(rule) for name, rule in definition.settings.items()}
    return {"target": knobs} | ({"players": knobs} if len(definition.players) > 1 else {})


def ablations_of(definition: Definition) -> dict[str, Changes]:
    """Each switch, and each number that may be zero."""
    return {
        name: {name: type(rule.default)()}
        for name, rule in definition.settings.items()
        if not rule.limits or (not rule.is_choice and rule.limits[0] <= 0 <= rule.limits[1])
    }
