"""Picking the handful of findings that a report opens with."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from tripot.reporting.prose.phrases import Finding

MAX_HIGHLIGHTS = 5
_TITLED, _SAME_TOPIC, _SAME_STUDY = 1.5, 0.4, 0.7
"""A finding's weight grows if its study was given a title, and shrinks for each like it."""
K = TypeVar("K")


def highlights(
    findings: Mapping[K, Sequence[Finding]], titled: Sequence[K]
) -> list[tuple[K, Finding]]:
    """The weightiest first, each with its study. No study gives two on one topic."""
    left = [(study, each) for study, own in findings.items() for each in own if each.weight]
    picked: list[tuple[K, Finding]] = []

    def weight(entry: tuple[K, Finding]) -> float:
        study, finding = entry
        topics = sum(other.topic == finding.topic for _, other in picked)
        studies = sum(other == study for other, _ in picked)
        like = _SAME_TOPIC**topics * _SAME_STUDY**studies
        return finding.weight * like * (_TITLED if study in titled else 1)

    while left and len(picked) < MAX_HIGHLIGHTS:
        picked.append(best := max(left, key=weight))
        left = [(s, each) for s, each in left if (s, each.topic) != (best[0], best[1].topic)]
    return picked
