"""How files and options reach the entries of `rats`, which need have no default."""

from collections.abc import Mapping
from typing import Any

from tripot.config.rulebook import Changes, Rulebook
from tripot.config.values import flatten, fold
from tripot.river_rats import rats
from tripot.river_rats.rats import CLEARED, PARTS, PUBLISHED, SIZES

_RATS = "rats."


def _entry(name: str) -> str:
    return name.removeprefix(_RATS) if name.startswith(_RATS) else ""


def _tables(table: Mapping[str, Any], names: tuple[str, ...] = ()) -> dict[str, Any]:
    """The tables within a table: all, or those with one of these names."""
    inner = {key: value for key, value in table.items() if isinstance(value, Mapping)}
    return {key: value for key, value in inner.items() if not names or fold(key) in names}


class RatsRulebook(Rulebook):
    def name_of(self, key: str) -> str:
        table, _, entry = key.partition(".")
        if fold(table) == "rats":
            return _RATS + rats.entry_key(self.model, entry)
        return super().name_of(key)

    def read_value(self, name: str, value: Any) -> Any:
        if key := _entry(name):
            return rats.read_entry(self.model, key, value)
        return super().read_value(name, value)

    def value_of(self, rules: Any, name: str) -> Any:
        """A published effect has the same number under both its names."""
        entries = rats.sized_entries(rules)
        if name in SIZES and (size := entries[SIZES[name]] * PUBLISHED[SIZES[name]]) > 0:
            size //= abs(PUBLISHED[SIZES[name]])
            return size if size <= self.model.allowed(name)[1] else getattr(rules, name)
        if not (key := _entry(name)):
            return super().value_of(rules, name)
        return entries.get(key, self.unset_value(name))

    def unset_value(self, name: str) -> Any:
        key = _entry(name)
        return rats.no_change(self.model, key) if rats.setting_in(key) else rats.UNCHANGED

    def meaning_of(self, name: str) -> str:
        if not (key := _entry(name)):
            return super().meaning_of(name)
        if not rats.setting_in(key):
            return "The suit of this Rat's King"
        verb = "Added" if self.unset_value(name) == 0 else "Holds"
        return f"{verb} {'while it is fought' if '.ability.' in key else 'from its defeat on'}"

    def group_of(self, name: str) -> str:
        return ".".join(name.split(".")[:2]) if _entry(name) else name

    def read_table(self, table: Mapping[str, Any], *, is_mode: bool) -> dict[str, Any]:
        """An ability or a reward replaces the one before. In a mode, only an empty one does."""
        replaced = {
            f"{head}.{name}.{part}": CLEARED
            for head, box in _tables(table, ("rats",)).items()
            for name, rat in _tables(box).items()
            for part, changes in _tables(rat, PARTS).items()
            if not (is_mode and changes)
        }
        return replaced | flatten(table)

    def merged(self, earlier: Changes, later: Changes) -> dict[str, Any]:
        changes, given = dict(earlier), {}
        for name, value in later.items():
            key = _entry(name)
            if not key or rats.setting_in(key) or key.endswith(".suit"):
                given[name] = value
            elif self.read_value(name, value) == CLEARED:
                changes = {k: v for k, v in changes.items() if not k.startswith(f"{name}.")}
                given = {k: 0 for k in self.defaults if k.startswith(f"{name}.")} | given
        for size, key in SIZES.items():  # Of two names for one number, the later wins.
            name = _RATS + key
            if name in given:
                changes.pop(size, None)
            elif size in given and name in changes and self.read_value(name, changes[name]):
                del changes[name]
        return changes | given
