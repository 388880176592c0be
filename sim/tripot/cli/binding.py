"""Making a command's flags from its option models, and printing what it finds."""

import copy
import inspect
import sys
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

import typer
from pydantic.fields import FieldInfo
from typer.core import TyperCommand, TyperGroup, TyperOption

from tripot.config.values import one_of, warn_of_repeats
from tripot.game.installed import BUILT_IN
from tripot.game.options import REPEATED, Options, Value
from tripot.reporting.result import Result
from tripot.studies.common.results import Unfinished

FORMATS = ("table", "csv", "json", "markdown")
FORMAT_HELP = (
    "table (the default) is for reading, and markdown for pasting; csv and json have every column "
    "and digit"
)
Format = Annotated[str, typer.Option("--format", metavar="FORMAT", help=FORMAT_HELP)]
GAME_HELP = f"{', '.join(BUILT_IN)}, another game that `tripot games` lists, or your own FILE.py"
Game = Annotated[str, typer.Argument(help=GAME_HELP, show_default=False)]
ANY_GAME = "FILE.py"
_PATHS = ("rules", "audience", "save", "record", "new", "out")


class Command(TyperCommand):
    """Says so when an option that takes one value is given several."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        twin = copy.copy(self)
        twin.params = [copy.copy(parameter) for parameter in self.params]
        options = [p for p in twin.params if isinstance(p, TyperOption)]
        single = [option for option in options if not (option.multiple or option.is_flag)]
        for option in single:
            option.multiple = True
        given = twin.make_parser(ctx).parse_args(list(args))[0]
        for option in single:
            warn_of_repeats(option.opts[0], given.get(str(option.name), []))
        return super().parse_args(ctx, args)


class ByGame(TyperGroup):
    """A command with options for each game. Those of ANY_GAME serve a game that has none."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        is_listed = ctx.token_normalize_func(args[0]) in self.commands
        if ANY_GAME in self.commands and not (is_listed or args[0].startswith("-")):
            return args[0], self.commands[ANY_GAME], args[1:]
        return super().resolve_command(ctx, args)


def _is_list(hint: Any) -> bool:
    return get_origin(hint) is list or any(map(_is_list, get_args(hint)))


def _is_free_form(field: FieldInfo) -> bool:
    return get_args(Value)[1] in field.metadata


def _parameter(name: str, field: FieldInfo) -> inspect.Parameter:
    """Values stay text here: the models read them, as they do in Python and in files."""
    flag, meaning = f"--{name.replace('_', '-')}", field.description or ""
    hint: Any = str | None
    if field.annotation is bool:
        hint = bool | None
    elif REPEATED in field.metadata or _is_list(field.annotation) or _is_free_form(field):
        hint = list[str] | None
    if type(field.default) in (int, float, str):
        meaning += f" (default {field.default})"
    elif field.is_required():
        meaning += " (needed)"
    metavar = "NAME=VALUE" if REPEATED in field.metadata else name.upper().rpartition("_")[2]
    metavar = "PATH" if name in _PATHS else metavar
    option = typer.Option(flag, help=meaning, show_default=False, metavar=metavar)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[hint, option]
    )


def with_flags(*models: type[Options]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Pass the flags that are given to the command's `**options`."""
    fields = {name: field for model in models for name, field in model.model_fields.items()}

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        def command(**given: Any) -> None:
            for name, field in fields.items():
                if isinstance(given.get(name), list) and REPEATED not in field.metadata:
                    given[name] = ",".join(given[name]) or None
            function(**{name: value for name, value in given.items() if value not in (None, [])})

        own = list(inspect.signature(function).parameters.values())[:-1]
        flags = [
            _parameter(*item) for item in fields.items() if item[0] not in (p.name for p in own)
        ]
        command.__signature__ = inspect.Signature(own + flags)  # type: ignore[attr-defined]
        command.__annotations__ = {
            parameter.name: parameter.annotation for parameter in own + flags
        }
        command.__name__, command.__doc__ = function.__name__, function.__doc__
        return command

    return decorate


def _print(result: Result, style: str, of_csv: dict[str, Any]) -> None:
    if style == "table":
        print(result)
    elif style == "markdown":
        print(result.to_markdown(), end="")
    else:
        print(result.to_csv(**of_csv) if style == "csv" else result.to_json(), end="")
        for note in result.meta.get("notes", ()):
            print(note, file=sys.stderr)


def show(find: Callable[[], Result], style: str, **of_csv: Any) -> None:
    """Check the format, find the result and print it. Exit with 1 if it failed its check."""
    style = one_of("format", style, FORMATS)
    try:
        result = find()
    except Unfinished as stop:
        _print(Result(stop.result), style, of_csv)
        raise
    _print(result, style, of_csv)
    if result.meta.get("passed") is False:
        raise typer.Exit(1)
