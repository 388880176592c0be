"""The rules that a bot practises before a study, so that it knows all that are compared alike."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Syllabus:
    digest: str
    cases: tuple[Any, ...] = field(compare=False)
    """One for each set of rules and number of players."""
