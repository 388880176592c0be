"""Each command parses its options, calls the function of the same name, and prints."""

from functools import partial
from typing import Annotated, Any

import typer

import tripot
from tripot.api.calibration import CalibrateOptions
from tripot.api.games import PlayOptions
from tripot.api.habits import HabitsOptions
from tripot.api.reference import ListingOptions
from tripot.cli.binding import FORMATS, GAME_HELP, Command, Format, Game, show, with_flags
from tripot.config.values import fold, one_of
from tripot.game.findings import Findings
from tripot.game.registry import BUILT_IN, GAME_ALIASES, own_commands
from tripot.reporting.result import Result
from tripot.studies.options import KINDS, BatchOptions, SingleRunOptions
from tripot.web.options import ServeOptions

_PLAIN: dict[str, Any] = {
    "no_args_is_help": True,
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, **_PLAIN)
_command = partial(app.command, cls=Command)


def _version(asked: bool) -> None:
    if asked:
        print(f"tripot {tripot.__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Balance a tabletop game by simulation: one that `tripot games` lists, or your own."""


def _summary(name: str) -> str:
    return str(getattr(tripot, name).__doc__).partition(". ")[0].splitlines()[0].rstrip(".") + "."


def _add_study(kind: str) -> None:
    @_command(kind, help=_summary(kind))
    @with_flags(KINDS[kind], SingleRunOptions)
    def study(game: Game, style: Format = "table", **options: Any) -> None:
        semicolons = options.get("semicolons", False)
        show(lambda: getattr(tripot, kind)(game, **options), style, semicolons=semicolons)


for _kind in KINDS:
    _add_study(_kind)


@_command(help=_summary("habits"))
@with_flags(HabitsOptions)
def habits(game: Game, style: Format = "table", **options: Any) -> None:
    show(lambda: tripot.habits(game, **options), style)


@_command(help=_summary("calibrate"))
@with_flags(CalibrateOptions)
def calibrate(
    game: Game,
    log: Annotated[
        str | None, typer.Argument(help="A CSV, xlsx or ods file, or a file of game records")
    ] = None,
    style: Format = "table",
    **options: Any,
) -> None:
    show(lambda: tripot.calibrate(game, log, **options), style)


def _overview(results: dict[str, Result]) -> Result:
    rows = [
        {"name": name, "kind": result.meta["kind"], "rows": len(result.rows)}
        | {"games_played_now": result.meta["played"]}
        for name, result in results.items()
    ]
    notes = [f"{name}: {note}" for name, result in results.items() for note in result.meta["notes"]]
    passed = all(result.meta.get("passed", True) for result in results.values())
    return Result(Findings.of("run", rows, notes=notes, passed=passed))


@_command(help=_summary("run"))
@with_flags(BatchOptions)
def run(
    file: Annotated[str, typer.Argument(help="An experiment file")],
    style: Format = "table",
    **options: Any,
) -> None:
    def find() -> Result:
        results = tripot.run(file, **options)
        return results["dry-run"] if options.get("dry_run") else _overview(results)

    show(find, style)


@_command(help="Write result folders as one HTML page.")
def report(
    folders: Annotated[list[str], typer.Argument(help="Result folders, as --out writes them")],
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="The page (default: DIR/report.html)")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TITLE", help="The page's title")] = None,
    brief: Annotated[
        bool, typer.Option("--brief", help="One printed page about a balance study: DIR/brief.html")
    ] = False,
    name: Annotated[
        str | None, typer.Option(metavar="NAME", help="The brief's study, if DIR holds several")
    ] = None,
) -> None:
    print(tripot.report(*folders, out=out, title=title, brief=brief, name=name))


@_command(help="Every setting with its value, range and meaning.")
@with_flags(ListingOptions)
def rules(
    game: Game,
    style: Annotated[
        str,
        typer.Option("--format", metavar="FORMAT", help="table, csv, json, or toml for --rules"),
    ] = "table",
    **options: Any,
) -> None:
    if one_of("format", style, [*FORMATS, "toml"]) == "toml":
        print(tripot.rules(game, **options).meta["rules_file"], end="")
    else:
        show(lambda: tripot.rules(game, **options), style)


@_command(help="List the installed games, start your own, or check it.")
def games(
    new: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="EXAMPLE FILE.py", help="Write an example game to start from"),
    ] = None,
    check: Annotated[
        str | None, typer.Option(metavar="FILE.py", help="Play random games, and report faults")
    ] = None,
    style: Format = "table",
) -> None:
    show(lambda: tripot.games(new=new, check=check), style)


@_command(help="List the installed strategies, or start your own.")
def strategies(
    game: Annotated[str | None, typer.Argument(help=GAME_HELP)] = None,
    new: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="GAME FILE.py", help="Write a short working strategy"),
    ] = None,
    style: Format = "table",
) -> None:
    show(lambda: tripot.strategies(new[0], new=new[1]) if new else tripot.strategies(game), style)


@_command(help="Open a local page to change rules and play them.")
@with_flags(ServeOptions)
def serve(
    game: Annotated[str, typer.Argument(help=GAME_HELP)] = "river-rats", **options: Any
) -> None:
    tripot.serve(game, **options)


@_command(help="Play or tell one game, move by move.")
@with_flags(PlayOptions)
def play(
    name: Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP)],
    style: Format = "table",
    **options: Any,
) -> None:
    show(lambda: tripot.play(name, **options), style)


@_command(help="Check game records against the engine.")
def replay(
    file: Annotated[str, typer.Argument(help="A file of records")],
    game: Annotated[
        str | None, typer.Option(metavar="FILE.py", help="For records of your own game: its file")
    ] = None,
    style: Format = "table",
) -> None:
    show(lambda: tripot.replay(file, game=game), style)


@_command(help="Score a poker hand.")
def hand(
    cards: Annotated[list[str], typer.Argument(help="Five cards or more, such as Ah 10d R♥ joker")],
    vs: Annotated[str | None, typer.Option(metavar="CARDS", help="Another hand, in quotes")] = None,
    style: Format = "table",
) -> None:
    show(lambda: tripot.hand(" ".join(cards), vs=vs), style)


def _add_own_command(group: typer.Typer, command: str, game: str) -> None:
    model = own_commands(game)[command][0]

    def ask(style: Format = "table", **options: Any) -> None:
        show(lambda: getattr(tripot, command)(game, **options), style)

    def ask_about(
        file: Annotated[str, typer.Argument(help="A position file, or a file of records")],
        style: Format = "table",
        **options: Any,
    ) -> None:
        ask(style, file=file, **options)

    function = ask_about if "file" in model.model_fields else ask
    group.command(game, cls=Command, help=model.__doc__)(with_flags(model)(function))


def _plain_token(word: str) -> str:
    return GAME_ALIASES.get(fold(word), fold(word))


for _name in ("odds", "advise", "solve", "train"):
    _settings = _PLAIN["context_settings"] | {"token_normalize_func": _plain_token}
    _group = typer.Typer(help=_summary(_name), **_PLAIN | {"context_settings": _settings})
    app.add_typer(_group, name=_name)
    for _game in BUILT_IN:
        if _name in own_commands(_game):
            _add_own_command(_group, _name, _game)
