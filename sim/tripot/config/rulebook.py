"""A game's published rules, and a user's changes to them."""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from tripot.config.errors import InputError
from tripot.config.files import located, read_toml, take, take_header, toml_key, toml_line
from tripot.config.settings import Settings
from tripot.config.values import flatten, fold, one_of, tidy, unaccented

RULES_VERSION = 1
MAX_MODES = 100
EVERY_MODE = ""
_RESEMBLANCE = 0.7
_MODE_NAME = re.compile(r"[^\W_][\w -]{0,39}")

Changes = Mapping[str, Any]
"""Values by setting. An entry of a table has a dotted name, such as `predictions.A`."""


def _copied(table: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(k): _copied(v) if isinstance(v, Mapping) else v for k, v in table.items()}


@dataclass(frozen=True, eq=False)
class Rulebook:
    """The settings of a game. Editions and modes are named sets of changes to them."""

    game: str
    model: type[Settings]
    editions: Mapping[str, Changes]
    modes: Mapping[str, Changes]
    game_aliases: Mapping[str, str] = field(default_factory=dict)
    mode_aliases: Mapping[str, str] = field(default_factory=dict)
    sheet: str = ""
    """The setting that is a sheet of cards, and takes the name of a file."""

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return self.model().flat()

    @property
    def plain_mode(self) -> str:
        """The mode that changes nothing, or else the first."""
        plain = [mode for mode, changes in self.modes.items() if not changes]
        return (plain or [*self.modes, EVERY_MODE])[0]

    def has(self, name: str) -> bool:
        return name in self.defaults

    def name_of(self, key: str) -> str:
        table, dot, entry = key.partition(".")
        if dot and key not in self.defaults:
            table = one_of("setting", table, self.model.model_fields)
            key = f"{table}.{getattr(self.model, 'entry_name', str)(entry)}"
        return one_of("setting", key, filter(None, [*self.defaults, self.sheet]))

    def build(self, changes: Changes) -> Any:
        nested: dict[str, Any] = {}
        for key, value in (self.defaults | dict(changes)).items():
            name, dot, entry = key.partition(".")
            nested[name] = nested.get(name, {}) | {entry: value} if dot else value
        return self.model.read(nested)

    def read_value(self, name: str, value: Any) -> Any:
        """One setting's value, checked by itself."""
        head, dot, entry = name.partition(".")
        read = self.model.read_field(head, {entry: value} if dot else value)
        return read[entry] if dot else read

    def value_of(self, rules: Any, name: str) -> Any:
        """A setting's value in some rules, even that of an entry which they leave out."""
        return rules.flat()[name]

    def unset_value(self, name: str) -> Any:
        """What an entry with no default is set to, to take it out again."""
        raise KeyError(name)

    def in_full(self, rules: Any) -> dict[str, Any]:
        """As they are stored: with all that the game's files might later say otherwise."""
        return dict(rules.model_dump(mode="json"))

    def listed(self, rules: Any) -> list[str]:
        """The settings that a designer is shown."""
        return list(rules.flat())

    def differences(self, old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
        """Each setting that two rules differ in, with both its values."""
        sides = old.flat(), new.flat()
        for name in sides[1] | sides[0]:
            was, now = (side[name] if name in side else self.unset_value(name) for side in sides)
            if was != now:
                yield name, was, now

    def range_text(self, name: str) -> str:
        return self.model.range_text(name)

    def meaning_of(self, name: str) -> str:
        return self.model.model_fields[name.partition(".")[0]].description or ""

    def group_of(self, name: str) -> str:
        """Settings of one group are written to a file all together or not at all."""
        return name

    def read_table(self, table: Mapping[str, Any], *, is_mode: bool) -> dict[str, Any]:
        """The changes that a file makes at its top, or in the table of one mode."""
        return flatten(table)

    def loaded(self, name: str, value: Any, folder: Path | None) -> Any:
        """A value, or what is in the file that it names. With no `folder`, none may be named."""
        return value

    def merged(self, earlier: Changes, later: Changes) -> dict[str, Any]:
        return {**earlier, **later}

    def open(
        self, edition: str | None = None, rules: str | Path | Mapping[str, Any] | None = None
    ) -> "Variant":
        """An edition (the first, by default), with the changes of a rules file or of its table."""
        if isinstance(rules, str) and fold(rules) in self.editions and not Path(rules).exists():
            edition, rules = fold(rules), None
        edition = edition and one_of("edition", edition, self.editions)
        if rules is None:
            return Variant(self, edition or next(iter(self.editions)))
        table = rules if isinstance(rules, Mapping) else read_toml(rules)
        folder = Path() if isinstance(rules, Mapping) else Path(rules).expanduser().parent
        with located("rules" if table is rules else rules):
            return self.from_table(table, edition, folder)

    def from_table(
        self, given: Mapping[str, Any], edition: str | None = None, folder: Path | None = None
    ) -> "Variant":
        table = _copied(given)
        take_header(table, RULES_VERSION, self.game, self.game_aliases)
        own = take(table, "edition", edition or next(iter(self.editions)))
        own = one_of("edition", own, self.editions)
        if edition not in (None, own):
            raise InputError(f'these rules are of the edition "{own}", not "{edition}"')
        modes = take(table, "modes", {}) if self.modes else {}
        if not isinstance(modes, dict) or not all(isinstance(m, dict) for m in modes.values()):
            raise InputError("write the settings of each mode under [modes.NAME]")
        variant = Variant(self, own)
        for mode, changes in modes.items():
            if "base" in map(fold, changes) or fold(mode) not in map(fold, variant.modes):
                variant = variant.with_mode(mode, take(changes, "base"))
        scoped = {mode: self.read_table(own, is_mode=True) for mode, own in modes.items()}
        return variant.changed(flatten(self.read_table(table, is_mode=False), scoped), folder)

    def mode_resembling(self, name: str) -> str | None:
        """The published mode that a name translates, or may be a slip for."""
        known = {**{mode: mode for mode in self.modes}, **self.mode_aliases}
        close = difflib.get_close_matches(unaccented(name), known, n=1, cutoff=_RESEMBLANCE)
        return known[close[0]] if close else None


@dataclass(frozen=True)
class Variant:
    """An edition with layers of changes. A later layer wins, and in one layer a mode's own."""

    book: Rulebook
    edition: str
    added_modes: Mapping[str, str | None] = field(default_factory=dict)
    layers: tuple[Mapping[tuple[str, str], Any], ...] = ()
    _built: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def modes(self) -> list[str]:
        return [*self.book.modes, *self.added_modes]

    @property
    def doubts(self) -> tuple[str, ...]:
        """Warnings about rules that are valid, but may not be what their author meant."""
        return (*self._doubtful_modes, *self._doubtful_sums)

    @property
    def _doubtful_sums(self) -> Iterator[str]:
        """An entry that lies deep in a table is itself a step, and may well have a sign."""
        for (_, name), value in (change for layer in self.layers for change in layer.items()):
            is_step = name.count(".") > 1 and not self.book.sheet
            is_text = isinstance(value, str) and not is_step
            if is_text and re.fullmatch(r"\s*\+\s*\d.*", value):
                size = str(value).strip("+ ")[:20]
                yield f"{name}=+{size} sets it to {size}, and does not add; write its new value"

    @property
    def _doubtful_modes(self) -> Iterator[str]:
        return (
            f'[modes.{toml_key(mode)}] makes a new mode, and leaves "{meant}" as it is; write '
            f'[modes.{meant}] to change that one, or add base = "{meant}" to keep the new one'
            for mode, base in self.added_modes.items()
            if base is None and (meant := self.book.mode_resembling(mode))
        )

    def mode_named(self, name: object) -> str:
        return one_of("mode", name, self.modes, self.book.mode_aliases)

    def with_mode(self, name: str, base: str | None) -> "Variant":
        name = tidy(name)
        taken = [*self.modes, *self.book.model.model_fields, "strategy", "modes"]
        if fold(name) in map(fold, taken):
            raise InputError(f'a new mode cannot be called "{name}": the name is taken')
        if not _MODE_NAME.fullmatch(name):
            raise InputError(f'the mode "{name[:50]}" needs a name of 1 to 40 letters or digits')
        if len(self.modes) >= MAX_MODES:
            raise InputError(f"there are more modes than the limit of {MAX_MODES}")
        base = None if base is None else self.mode_named(base)
        return replace(self, added_modes={**self.added_modes, name: base})

    def locate(self, key: str) -> tuple[str, str]:
        """The mode and the setting that a key such as `expert.jokers` names."""
        key = re.sub(r"^\s*modes\s*\.", "", key, flags=re.IGNORECASE)
        head, dot, tail = key.partition(".")
        settings = self.book.model.model_fields
        if dot and self.modes and fold(head) not in map(fold, settings):
            names = [*self.modes, *settings]
            mode = one_of("mode or setting", head, names, self.book.mode_aliases)
            return mode, self.book.name_of(tail)
        return EVERY_MODE, self.book.name_of(key)

    def adds_mode(self, key: str) -> bool:
        """Whether it is `NAME.base`. A card may have a column of that name too."""
        return key.endswith(".base") and bool(self.modes) and key.count(".") == 1

    def changed(self, changes: Changes, folder: Path | None = None) -> "Variant":
        """One more layer. `NAME.base = MODE` adds a mode. Files are found from `folder`."""
        variant, layer = self, {}
        for key, value in sorted(changes.items(), key=lambda item: not self.adds_mode(item[0])):
            if self.adds_mode(key):
                variant = variant.with_mode(key.removesuffix(".base"), value)
            elif (place := variant.locate(key)) in layer:
                raise InputError(f'the setting "{key}" is given twice')
            else:
                layer[place] = self.book.loaded(place[1], value, folder)
        return replace(variant, layers=(*self.layers, layer))

    def checked(self) -> "Variant":
        for mode in self.modes or [EVERY_MODE]:
            self.rules(mode)
        return self

    def _lineage(self, mode: str) -> list[str]:
        base = self.added_modes.get(mode)
        return [*(self._lineage(base) if base else [EVERY_MODE]), mode]

    def rules(self, mode: str = EVERY_MODE) -> Any:
        if mode not in self._built:
            self._built[mode] = self._build(mode)
        return self._built[mode]

    def _build(self, mode: str) -> Any:
        lineage = self._lineage(mode)
        changes = {**self.book.editions[self.edition], **self.book.modes.get(lineage[1], {})}
        for layer in self.layers:
            for scope in lineage:
                own = {name: value for (at, name), value in layer.items() if at == scope}
                changes = self.book.merged(changes, own)
        try:
            return self.book.build(changes)
        except InputError:
            if mode == EVERY_MODE:
                raise
            self.rules(EVERY_MODE)
            with located(f"mode {mode}"):
                raise

    def _shared(self, *, complete: bool) -> dict[str, Any]:
        """The settings outside any mode: all, or those that were changed."""
        group_of = self.book.group_of
        changed = {group_of(name) for each in self.layers for at, name in each if at == EVERY_MODE}
        return {k: v for k, v in self.rules().flat().items() if complete or group_of(k) in changed}

    def _own(self, mode: str, shared: Changes, bases: Mapping[str, str | None]) -> dict[str, Any]:
        """A mode's base, and the settings that neither it nor the book with `shared` gives."""
        if mode in bases:
            implied = self.rules(bases[mode] or EVERY_MODE).flat()
        else:
            implied = Variant(self.book, self.edition).rules(mode).flat() | dict(shared)
        values = self.rules(mode).flat()
        values |= {name: self.book.unset_value(name) for name in implied if name not in values}
        own = {k: v for k, v in values.items() if v != implied.get(k)}
        return {"base": bases[mode], **own} if bases.get(mode) else own

    def as_changes(self) -> dict[str, Any]:
        """What `--set` takes to turn the edition into exactly these rules."""
        shared = self._shared(complete=False)
        bases = {mode: base or self.book.plain_mode for mode, base in self.added_modes.items()}
        return shared | flatten({mode: self._own(mode, shared, bases) for mode in self.modes})

    def to_toml(self, *, complete: bool) -> str:
        """A rules file: every setting with its meaning, or the changes alone."""
        written = self._shared(complete=complete)
        header = {"version": RULES_VERSION, "game": self.book.game, "edition": self.edition}
        lines = [toml_line(*item) for item in header.items()] + [""]
        explained = set()
        for name, value in written.items():
            if complete and (head := name.partition(".")[0]) not in explained:
                explained.add(head)
                model = self.book.model
                limits = f" ({text})" if (text := model.range_text(head)) else ""
                lines.append(f"# {model.model_fields[head].description}{limits}")
            lines.append(toml_line(name, value))
        if complete and (sheet := self.book.sheet):
            lines += [f'# To change a card: {sheet}.CARD.COLUMN = 3. Or all: {sheet} = "FILE.csv"']
        for mode in self.modes:
            own = self._own(mode, written, self.added_modes)
            if own or mode in self.added_modes:
                lines += ["", f"[modes.{toml_key(mode)}]", *(toml_line(*i) for i in own.items())]
        return "\n".join(lines) + "\n"
