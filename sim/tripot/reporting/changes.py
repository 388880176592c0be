"""Changes of rules, as a rulebook would state them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any, TypeVar

from tripot.config.values import SWITCH, capital, counted, flatten, listed, shown
from tripot.game.changes import BASE, Change
from tripot.game.wording import Wording
from tripot.studies.results import StudyResult

T = TypeVar("T")
_SLOT = re.compile(r"\{([^{}]*)\}")
_NUMBER = re.compile(r"[+-]?\d{1,18}(\.\d{1,18})?")
_HEADER = ("version", "game", "edition")
_NO_EFFECT = ("0", "unchanged")
_MOST_LISTED = 6
"""Values of a list, such as a ranking."""
_OF_PLAYERS = ("strategy", "seats")


def _entry(table: Mapping[str, T], name: str, wording: Wording) -> tuple[T | None, str]:
    """What a table has for a dotted name, and the words for the part that its `*` stands for."""
    parts = name.split(".")
    for place, part in enumerate(parts):
        if (pattern := ".".join([*parts[:place], "*", *parts[place + 1 :]])) in table:
            return table[pattern], wording.keys.get(part, capital(part.replace("_", " ")))
    return table.get(name), ""


def _filled(template: str, amount: str, key: str, more: str = "") -> str:
    """With `more`, the amount is a step up or down."""

    def fill(slot: re.Match[str]) -> str:
        if slot[1] == "key":
            return key
        if not slot[1]:
            return f"{amount} {more.replace('fewer', 'less')}".strip()
        noun = f"{more} {slot[1]}".strip()
        return counted(float(amount), noun) if _NUMBER.fullmatch(amount) else f"{amount} {noun}s"

    return _SLOT.sub(fill, template)


def _value(value: Any, wording: Wording) -> str:
    if isinstance(value, list) and value:
        items = list(map(shown, value))
        return listed(items) if len(items) <= _MOST_LISTED else f"{', '.join(items[:4])} and so on"
    return wording.values.get(shown(value), shown(value))


def _plainly(change: Change, wording: Wording) -> str:
    """For a setting that has no clause of its own, and for what is no setting."""
    name, lot = change.setting, wording.lot
    subject = f"the {lot.title if lot and name == lot.name else wording.words(name)}"
    if meaning := wording.meanings.get(name):
        subject = f'"{meaning}"'
    elif name.startswith("strategy."):
        subject = f"the bots' setting {name.removeprefix('strategy.')}"
    elif name in ("players", "seats"):
        subject = f"the {wording.size}" if name == "players" else "the seating"
    is_switch = isinstance(change.old, bool) or isinstance(change.new, bool)
    if is_switch:
        return f"{subject} is switched {'on' if SWITCH.get(shown(change.new).lower()) else 'off'}"
    instead = "" if change.old is None else f" instead of {_value(change.old, wording)}"
    return f"{subject} is {_value(change.new, wording)}{instead}"


def _stated(change: Change, wording: Wording) -> str:
    rule, key = _entry(wording.rules, change.setting, wording)
    forms = {"*": rule} if isinstance(rule, str) else rule or {}
    new = shown(change.new)
    own = forms.get(shown(SWITCH.get(new.lower(), new)) if "true" in forms else new)
    if own or "*" not in forms:
        return _filled(own, new, key) if own else _plainly(change, wording)
    text, old = _filled(forms["*"], _value(change.new, wording), key), change.old
    is_plain = old is not None and shown(old) not in (*forms, new, "unchanged")
    return (
        f"{text} instead of {_value(old, wording)}" if is_plain and type(old) is not list else text
    )


def _as_effect(change: Change, wording: Wording) -> str:
    """A number is then added to the setting."""
    rule, key = _entry(wording.rules, change.setting, wording)
    new, old = shown(change.new), shown(change.old)
    if not (isinstance(rule, str) and _NUMBER.fullmatch(new)):
        return _stated(change.model_copy(update={"old": None}), wording)

    def sign(step: str) -> str:
        return "fewer" if step.startswith("-") else "more"

    text = _filled(rule, new.lstrip("+-"), key, sign(new))
    if old in _NO_EFFECT or not _NUMBER.fullmatch(old):
        return text
    was = sign(old).replace("fewer", "less") if "{}" in rule else sign(old)
    return f"{text} instead of {old.lstrip('+-')} {was}"


def _effect(name: str, wording: Wording) -> tuple[str, str]:
    """When an entry holds, and the setting that it changes then. Empty for any other setting."""
    *head, setting = [*name.split(".", 3), "", "", ""][:4]
    when, key = _entry(wording.effects, ".".join(head), wording)
    return (_filled(when, "", key), setting) if when and setting else ("", "")


def clause(change: Change, wording: Wording) -> str:
    """Such as "the Market has 4 cards instead of 3"."""
    if change.setting == BASE:
        return f"play starts from the rules of {shown(change.new)}"
    new, old = shown(change.new), shown(change.old)
    if change.setting in wording.stepwise and new != old and new.isdecimal() and old.isdecimal():
        return _as_effect(Change(setting=change.setting, new=int(new) - int(old)), wording)
    when, setting = _effect(change.setting, wording)
    if not when:
        return _stated(change, wording)
    if shown(change.new) not in _NO_EFFECT:
        return f"{_as_effect(change.model_copy(update={'setting': setting}), wording)} {when}"
    if change.old is None or shown(change.old) in _NO_EFFECT:
        return f"nothing changes the {wording.words(setting)} {when}"
    undone = _as_effect(Change(setting=setting, new=change.old), wording)
    return f"it is no longer so that {undone} {when}"


def part_name(name: str, wording: Wording) -> str:
    """A part of the rules that `--ablate` switches off."""
    part, key = _entry(wording.parts, name, wording)
    if part:
        return _filled(part, "", key)
    when, setting = _effect(name, wording)
    if when:
        return f"the change to the {wording.words(setting)} {when}"
    return f'"{wording.meanings[name]}"' if name in wording.meanings else wording.words(name)


def joined(clauses: Sequence[str]) -> str:
    return ", and ".join(filter(None, [", ".join(clauses[:-1]), *clauses[-1:]]))


def by_modes(changes: Sequence[Change], wording: Wording) -> dict[tuple[str, ...], list[str]]:
    """The clauses, under the modes that they hold in. No modes stands for all."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for change in changes:
        groups.setdefault(tuple(change.modes), []).append(clause(change, wording))
    return groups


def in_words(changes: Sequence[Change], wording: Wording, most: int = 12) -> str:
    parts = [
        f"in {listed(modes)}, " * bool(modes) + joined(clauses)
        for modes, clauses in by_modes(changes[:most], wording).items()
    ]
    rest = [f"and {counted(len(changes) - most, 'more change')}"] if changes[most:] else []
    return "; ".join([*parts, *rest])


def _present(result: StudyResult, name: str, mode: str) -> Any:
    """A setting's value in one mode, or the value that all modes share."""
    modes = [result.rules[mode]] if mode in result.rules else result.rules.values()
    values = [flatten(rules).get(name) for rules in modes]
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
    return in_words(changes_of(result, read_label(label), mode), result.wording) or "no change"


def given_changes(result: StudyResult) -> dict[str, Any]:
    """Those of a study's table of rules, and then those of `--set`."""
    rules = result.options.rules
    table = flatten(rules) if isinstance(rules, dict) else {}
    return {key: value for key, value in table.items() if key not in _HEADER} | result.options.set


def own_rules(result: StudyResult) -> str:
    """How the rules of a whole study differ from their edition, if they do.

    Older results kept no more of that than their options.
    """
    if "changed" in result.model_fields_set:
        return in_words(result.changed, result.wording)
    file = result.options.rules if isinstance(result.options.rules, str) else ""
    changes = [Change(setting="rules file", new=PurePath(file).name)] if file else []
    changes += [_change(result, *given) for given in given_changes(result).items()]
    return in_words(changes, result.wording)
