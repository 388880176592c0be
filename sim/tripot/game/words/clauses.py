"""One change of a setting, as a rulebook would state it."""

import re
from collections.abc import Sequence
from typing import Any

from tripot.config.values import SWITCH, counted, listed, shown
from tripot.game.words.changes import BASE, Change
from tripot.game.words.wording import RuleWording

_SLOT = re.compile(r"\{([^{}]*)\}")
_NUMBER = re.compile(r"[+-]?\d{1,18}(\.\d{1,18})?")
_UNSET = "unchanged"
_NO_EFFECT = ("0", _UNSET)
_MOST_LISTED = 6
"""Values of a list, such as a ranking."""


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


def _value(value: Any, wording: RuleWording) -> str:
    if isinstance(value, list) and value:
        items = list(map(shown, value))
        return listed(items) if len(items) <= _MOST_LISTED else f"{', '.join(items[:4])} and so on"
    return wording.values.get(shown(value), shown(value))


def _plainly(change: Change, wording: RuleWording) -> str:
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


def _stated(change: Change, wording: RuleWording) -> str:
    rule, key = wording.entry(wording.rules, change.setting)
    forms = {"*": rule} if isinstance(rule, str) else rule or {}
    new = shown(change.new)
    own = forms.get(shown(SWITCH.get(new.lower(), new)) if "true" in forms else new)
    if own or "*" not in forms:
        return _filled(own, new, key) if own else _plainly(change, wording)
    text, old = _filled(forms["*"], _value(change.new, wording), key), change.old
    is_plain = old is not None and shown(old) not in (*forms, new, _UNSET)
    return (
        f"{text} instead of {_value(old, wording)}" if is_plain and type(old) is not list else text
    )


def as_effect(change: Change, wording: RuleWording) -> str:
    """A change that holds for a while. A number is then added to the setting."""
    rule, key = wording.entry(wording.rules | wording.steps, change.setting)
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


def _effect(name: str, wording: RuleWording) -> tuple[str, str]:
    """When an entry holds, and the setting that it changes then. Empty for any other setting."""
    *head, setting = [*name.split(".", 3), "", "", ""][:4]
    when, key = wording.entry(wording.effects, ".".join(head))
    return (_filled(when, "", key), setting) if when and setting else ("", "")


def clause(change: Change, wording: RuleWording) -> str:
    """Such as "the Market has 4 cards instead of 3"."""
    if change.setting == BASE:
        return f"play starts from the rules of {shown(change.new)}"
    new, old = shown(change.new), shown(change.old)
    if change.setting in wording.stepwise and new != old and new.isdecimal() and old.isdecimal():
        return as_effect(Change(setting=change.setting, new=int(new) - int(old)), wording)
    when, setting = _effect(change.setting, wording)
    if not when:
        return _stated(change, wording)
    if shown(change.new) not in _NO_EFFECT:
        return f"{as_effect(change.model_copy(update={'setting': setting}), wording)} {when}"
    if change.old is None or shown(change.old) in _NO_EFFECT:
        return f"nothing changes the {wording.words(setting)} {when}"
    undone = as_effect(Change(setting=setting, new=change.old), wording)
    return f"it is no longer so that {undone} {when}"


def clauses(changes: Sequence[Change], wording: RuleWording) -> list[str]:
    """Those that hold at the same time make one, which starts by saying when."""
    together: dict[tuple[str, int], list[str]] = {}
    for place, change in enumerate(changes):
        when = _effect(change.setting, wording)[0]
        together.setdefault((when, 0 if when else place), []).append(clause(change, wording))
    return [
        f"{when}, {listed([text.removesuffix(f' {when}') for text in own])}" if own[1:] else own[0]
        for (when, _), own in together.items()
    ]


def in_outline(changes: Sequence[Change], wording: RuleWording) -> list[Change]:
    """Without the effects of what these changes themselves bring in."""
    new = tuple(
        f"{change.setting.rpartition('.')[0]}."
        for change in changes
        if change.old == _UNSET and not _effect(change.setting, wording)[0]
    )
    return [
        change
        for change in changes
        if not (_effect(change.setting, wording)[0] and change.setting.startswith(new))
    ]


def part_name(name: str, wording: RuleWording) -> str:
    """A part of the rules that `--ablate` takes away. Empty if the game does not call it one."""
    part, key = wording.entry(wording.parts, name)
    if part:
        return _filled(part, "", key)
    when, setting = _effect(name, wording)
    return f"the change to the {wording.words(setting)} {when}" if when else ""


def switch_name(name: str, wording: RuleWording) -> str:
    return f'"{wording.meanings[name]}"' if name in wording.meanings else wording.words(name)
