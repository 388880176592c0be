"""The command line that makes a study again."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tripot.config.rulebook import Variant
from tripot.config.values import fold, shown, split_settings
from tripot.console.shell import shell_line

_OF_STRATEGIES = ("strategy", "seats", "confirm", "weak", "strong")


def _moved(path: str, folder: Path) -> str:
    stays = folder == Path() or Path(path).expanduser().is_absolute()
    return path if stays else (folder / path).as_posix()


def _if_file(text: str, folder: Path) -> str:
    moved = _moved(text, folder)
    return moved if moved != text and Path(moved).expanduser().is_file() else text


def found_from(text: str, folder: Path) -> str:
    """`NAME` or `FILE.py`, then any `@SETTING=VALUE`, whose value may be a file too."""
    name, *changes = split_settings(text)
    settings = (change.split("=", 1) for change in changes)
    return "@".join(
        [
            _moved(name, folder) if name.lower().endswith(".py") else name,
            *(f"{key}={_if_file(value.strip(), folder)}" for key, value in settings),
        ]
    )


def _text(name: str, value: Any, folder: Path, sheet: str) -> str:
    if isinstance(value, list):
        return ",".join(_text(name, item, folder, sheet) for item in value)
    if name in _OF_STRATEGIES:
        return found_from(shown(value), folder)
    if name == "rules" or name.startswith("strategy.") or name.rpartition(".")[2] == sheet:
        return _if_file(shown(value), folder)
    if name == "audience":
        whole = _if_file(shown(value), folder)
        parts = (_if_file(part.strip(), folder) for part in whole.split(","))
        return whole if Path(whole).is_file() else ",".join(parts)
    return _moved(value, folder) if name == "save" else shown(value)


def _flags(options: Mapping[str, Any], folder: Path, sheet: str) -> Iterator[str]:
    """The files that the options name are found from `folder`, and the flags say so."""
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, dict):
            for key, item in value.items():
                yield from (flag, f"{key}={_text(fold(key), item, folder, sheet)}")
        else:
            yield from [flag] if value is True else [flag, _text(name, value, folder, sheet)]


def command_line(
    kind: str, game: str, options: Mapping[str, Any], variant: Variant, folder: Path
) -> str:
    """Rules that were given as a table, which no flag takes, become an edition and settings."""
    given = dict(options)
    if isinstance(given.get("rules"), dict):
        del given["rules"]
        given |= {"edition": variant.edition, "set": variant.as_changes()}
    return shell_line(["tripot", kind, game, *_flags(given, folder, fold(variant.book.sheet))])
