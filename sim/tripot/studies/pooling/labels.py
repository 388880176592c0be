"""The labels by which cases and cells meet in rows."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.interface import StudiedGame
from tripot.game.results.table_specs import TableSpec
from tripot.game.words.wording import ABSENT
from tripot.stats.grouping import grouped


def main_table(cases: Sequence[Case]) -> TableSpec:
    return next(iter(StudiedGame.of(cases[0]).tables_for(cases).values()))


def aligned(cases: Sequence[Case]) -> list[Case]:
    """With the same labels, though some rules draw more by lot than others."""
    names = max(cases, key=lambda case: len(case.labels)).labels
    return [
        replace(case, labels=dict.fromkeys(names, ABSENT) | dict(case.labels)) for case in cases
    ]


def spelt_out(names: Sequence[str], cases: Sequence[Case]) -> list[str]:
    """With the labels of the lot, or of a group, in place of its name."""
    lot = StudiedGame.of(cases[0]).wording.lot
    groups = {**main_table(cases).groups, **({lot.name: main_table(cases).down} if lot else {})}
    return list(dict.fromkeys(label for name in names for label in groups.get(name, (name,))))


def with_members(labels: Mapping[str, Any], spec: TableSpec, by: Sequence[str]) -> list[Row]:
    """Once for each member that the rows are to be by."""
    members = {
        name: [part for label in wholes for part in labels.get(label, ABSENT).split("-")]
        for name, wholes in spec.members.items()
        if name in by
    }
    return [
        {**labels, **dict(zip(members, parts, strict=True))}
        for parts in itertools.product(*members.values())
        if ABSENT not in parts
    ]


def rows_by(cases: Sequence[Case], names: Sequence[str]) -> list[list[int]]:
    """The rows that `--by` would make of them, each as the places of its cases."""
    spec, by = main_table(cases), spelt_out(names, cases)
    places = ((key, n) for n, case in enumerate(cases) for key in keys_of(case.labels, spec, by))
    return [[n for _, n in row] for row in grouped(places, lambda place: place[0]).values()]


def keys_of(labels: Mapping[str, Any], spec: TableSpec, by: Sequence[str]) -> list[tuple[Any, ...]]:
    """The rows that these labels count in."""
    return [tuple(each.get(n, ABSENT) for n in by) for each in with_members(labels, spec, by)]
