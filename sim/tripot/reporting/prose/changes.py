"""The changes of rules in a study's results, and sentences that state them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from tripot.config.values import Row, counted, flatten, listed, shown
from tripot.game.words.changes import Change
from tripot.game.words.clauses import clauses, in_outline, part_name, switch_name
from tripot.game.words.wording import Wording
from tripot.stats.grouping import grouped
from tripot.studies.common.results import StudyResult, is_number

WITHOUT = "without "
_HEADER = ("version", "game", "edition")
_SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_OF_PLAYERS = ("strategy", "seats")


def joined(parts: Sequence[str]) -> str:
    comma = ";" if any(", " in part for part in parts) else ","
    return f"{comma} and ".join(filter(None, [f"{comma} ".join(parts[:-1]), *parts[-1:]]))


def by_modes(changes: Sequence[Change], wording: Wording) -> dict[tuple[str, ...], list[str]]:
    """The clauses, under the modes that they hold in. No modes stands for all."""
    groups = grouped(changes, lambda change: tuple(change.modes))
    return {modes: clauses(own, wording) for modes, own in groups.items()}


def in_words(changes: Sequence[Change], wording: Wording, most: int = 12) -> str:
    parts = [
        f"in {listed(modes)}, " * bool(modes) + joined(own)
        for modes, own in by_modes(changes[:most], wording).items()
    ]
    rest = [f"and {counted(len(changes) - most, 'more change')}"] if changes[most:] else []
    return "; ".join([*parts, *rest])


def _value_in(rules: Mapping[str, Any], name: str) -> Any:
    """By its dotted name. A table is no value."""
    head, _, rest = name.partition(".")
    if name in rules:
        return None if isinstance(rules[name], dict) else rules[name]
    return _value_in(rules[head], rest) if isinstance(rules.get(head), dict) else None


def _present(result: StudyResult, name: str, mode: str) -> Any:
    """A setting's value in one mode, or the value that all modes share."""
    modes = [result.rules[mode]] if mode in result.rules else result.rules.values()
    values = [_value_in(rules, name) for rules in modes]
    return values[0] if values and all(value == values[0] for value in values) else None


def _change(result: StudyResult, key: str, new: Any) -> Change:
    """From `SETTING` or `MODE.SETTING`."""
    head, _, tail = key.removeprefix("modes.").partition(".")
    is_setting = head == "strategy" or any(head in rules for rules in result.rules.values())
    return (
        Change(setting=key, new=new)
        if is_setting or not tail
        else Change(setting=tail, new=new, modes=[head])
    )


def changes_of(result: StudyResult, values: Mapping[str, Any], mode: str = "") -> list[Change]:
    """From the rules of a study to these values. A rules file stands for what it changes."""
    changes = []
    for key, value in values.items():
        if key == "rules" and (own := result.changed_by_file.get(shown(value))):
            changes += [
                change.model_copy(update={"modes": []}) if mode else change
                for change in own
                if not (mode and change.modes) or mode in change.modes
            ] or [Change(setting="rules file", new=PurePath(shown(value)).name)]
        elif key == "rules":
            changes.append(Change(setting="rules file", new=PurePath(shown(value)).name))
        else:
            change = _change(result, key, value)
            old = _present(result, change.setting, (*change.modes, mode)[0])
            changes.append(change.model_copy(update={"old": old}))
    return changes


def read_label(label: str) -> dict[str, str]:
    """The values in a text such as `a=1 b=2`. There are none in `none`."""
    pairs = (part.partition("=") for part in re.split(r" (?=[\w.-]+=)", label))
    return {name: value for name, sign, value in pairs if sign}


def is_of_players(label: str) -> bool:
    """Whether a change is of who plays, which leaves the game as hard as it was."""
    return any(name.partition(".")[0] in _OF_PLAYERS for name in read_label(label))


def label_in_words(result: StudyResult, label: str, mode: str = "") -> str:
    """A rules file is told in outline, and `files_in_words` has the rest."""
    values = read_label(label)
    changes = changes_of(result, values, mode)
    changes = in_outline(changes, result.wording) if list(values) == ["rules"] else changes
    return in_words(changes, result.wording) or "no change"


def ablation_in_words(result: StudyResult, row: Row) -> str:
    """A number that is set to 0 need not be switched off, so its value is stated.

    Older results kept no value, but theirs was 0 for any number that has no name as a part.
    """
    name, mode, wording = row["change"], str(row.get("mode", "")), result.wording
    value = row.get("set_to", 0 if is_number(_present(result, name, mode)) else False)
    if (part := part_name(name, wording)) or value is False:
        return f"{WITHOUT}{part or switch_name(name, wording)}"
    return in_words(changes_of(result, {name: value}, mode), wording)


def files_in_words(result: StudyResult) -> list[str]:
    """A sentence for each other sheet of cards, and each rules file that brings in something."""
    return [
        f"With {PurePath(file).name}, {in_words(changes, result.wording) or 'nothing changes'}."
        for file, changes in result.changed_by_file.items()
        if file.lower().endswith(_SHEETS) or in_outline(changes, result.wording) != changes
    ]


def given_changes(result: StudyResult) -> dict[str, Any]:
    """Those of a study's table of rules, and then those of `--set`."""
    rules = result.options.rules
    table = flatten(rules) if isinstance(rules, dict) else {}
    return {key: value for key, value in table.items() if key not in _HEADER} | result.options.set


def own_changes(result: StudyResult) -> list[Change]:
    """How the rules of a whole study differ from their edition, if they do.

    Older results kept no more of that than their options.
    """
    if "changed" in result.model_fields_set:
        return result.changed
    file = result.options.rules if isinstance(result.options.rules, str) else ""
    changes = [Change(setting="rules file", new=PurePath(file).name)] if file else []
    return changes + [_change(result, *given) for given in given_changes(result).items()]


def own_rules(result: StudyResult) -> str:
    return in_words(own_changes(result), result.wording)
