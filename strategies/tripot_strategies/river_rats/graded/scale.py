"""How large a flaw each style needs for each skill. `scripts/scale` finds the table."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

STYLES = ("rough", "careless", "instinctive")
FILE = Path(__file__).with_name("scale.json")


@cache
def table() -> dict[str, Any]:
    """The `skills`, a flaw for each under each style, and the `weights` that they hold for."""
    return dict(json.loads(FILE.read_text("utf-8")))


def flaw_for(style: str, skill: float) -> float:
    return round(float(np.interp(skill, table()["skills"], table()[style])), 6)
