"""Each command parses its options, calls the function of the same name, and prints."""

import sys
from typing import Annotated, Any

import typer

import tripot
from tripot.api.calibration import CalibrateOptions
from tripot.api.playing import PlayOptions
from tripot.api.reference import ListingOptions
from tripot.api.studies import every_game
from tripot.cli.binding import (
    ANY_GAME,
    FORMATS,
    GAME_HELP,
    ByGame,
    Command,
    Format,
    Game,
    show,
    with_flags,
)
from tripot.cli.manual import page_about, pointer
from tripot.config.errors import InputError
from tripot.config.values import fold, listed, one_of
from tripot.game.installed import BUILT_IN, GAME_ALIASES, own_commands
from tripot.game.results.findings import Findings
from tripot.reporting.result import Result
from tripot.reporting.storage.formats import OTHER_TABLES, table_of
from tripot.studies.common.options import KINDS, BatchOptions, HabitsOptions, SingleRunOptions
from tripot.web.options import ServeOptions

_PLAIN: dict[str, Any] = {
    "no_args_is_help": True,
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}
_OF_CHECKUP = "The figures behind a topic, in place of the findings, such as cards or matchups"
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, **_PLAIN)


def _summary(name: str) -> str:
    """The first sentence of the function's own description."""
    return str(getattr(tripot, name).__doc__).partition(". ")[0].splitlines()[0].rstrip(".") + "."


def _command(name: str, summary: str = "") -> Any:
    return app.command(name, cls=Command, help=summary or _summary(name), epilog=page_about(name))


def _version(asked: bool) -> None:
    if asked:
        print(f"tripot {tripot.__version__}")
        raise typer.Exit


@app.callback(epilog=pointer("The manual, which starts with a tutorial, is at:", "README.md"))
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Balance a tabletop game: bots play it many times, and you see how often it is won.

    Try `tripot simulate GAME`. `tripot COMMAND --help` explains each command.
    """


def _add_study(kind: str) -> None:
    tables = OTHER_TABLES.get(kind, ())
    meaning = f"With --format csv: another table in place of the main one: {listed(tables, 'or')}"

    def run(game: str, style: str, options: dict[str, Any], table: str | None = None) -> None:
        if table and one_of("format", style, FORMATS) != "csv":
            raise InputError("--table needs --format csv; the other formats have every table")
        of_csv = {
            "semicolons": options.get("semicolons", False),
            "table": table and one_of("table", table, tables),
        }
        show(lambda: getattr(tripot, kind)(game, **options), style, **of_csv)

    def study(game: Game, style: Format = "table", **options: Any) -> None:
        is_csv = one_of("format", style, FORMATS) in ("table", "csv")
        may_stream = kind == "simulate" and is_csv and "table" in options and "out" not in options
        if may_stream and (games := every_game(game, options)):
            games.write_to(sys.stdout.buffer)
        else:
            run(game, style, options)

    def study_with_tables(
        game: Game,
        style: Format = "table",
        table: Annotated[str | None, typer.Option(metavar="TABLE", help=meaning)] = None,
        **options: Any,
    ) -> None:
        run(game, style, options, table)

    def checkup(
        game: Game,
        style: Format = "table",
        table: Annotated[str | None, typer.Option(metavar="TABLE", help=_OF_CHECKUP)] = None,
        **options: Any,
    ) -> None:
        def find() -> Result:
            result = tripot.checkup(game, **options)
            return Result(table_of(result._findings, table)) if table else result

        show(find, style, semicolons=options.get("semicolons", False))

    flagged = with_flags(KINDS[kind], SingleRunOptions)
    _command(kind)(
        flagged(checkup if kind == "checkup" else study_with_tables if tables else study)
    )


for _kind in KINDS:
    _add_study(_kind)


@_command("habits")
@with_flags(HabitsOptions)
def habits(game: Game, style: Format = "table", **options: Any) -> None:
    show(lambda: tripot.habits(game, **options), style)


@_command("calibrate")
@with_flags(CalibrateOptions)
def calibrate(
    game: Game,
    log: Annotated[
        str | None,
        typer.Argument(help="Your playtests: a spreadsheet (CSV, xlsx or ods), or game records"),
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


@_command("run")
@with_flags(BatchOptions)
def run(
    file: Annotated[
        str, typer.Argument(help="An experiment file, in TOML, that lists the studies")
    ],
    style: Format = "table",
    **options: Any,
) -> None:
    def find() -> Result:
        results = tripot.run(file, **options)
        return results["dry-run"] if options.get("dry_run") else _overview(results)

    show(find, style)


@_command("report", "Make a web page of kept results, or a one-page brief to print.")
def report(
    folders: Annotated[list[str], typer.Argument(help="Folders that a study wrote with --out")],
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Where to write it (default: FOLDER/report.html)"),
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TITLE", help="A heading for the page")
    ] = None,
    brief: Annotated[
        bool,
        typer.Option(
            "--brief", help="Write one page to print about a balance study: FOLDER/brief.html"
        ),
    ] = False,
    name: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="With --brief: which study, if the folder has several"),
    ] = None,
) -> None:
    print(tripot.report(*folders, out=out, title=title, brief=brief, name=name))


@_command("rules", "List the settings that you can change, and what they mean.")
@with_flags(ListingOptions)
def rules(
    game: Game,
    style: Annotated[
        str,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="table (the default), csv, json, markdown, or toml: a file to edit, for --rules",
        ),
    ] = "table",
    **options: Any,
) -> None:
    if one_of("format", style, [*FORMATS, "toml"]) == "toml":
        print(tripot.rules(game, **options).meta["rules_file"], end="")
    else:
        show(lambda: tripot.rules(game, **options), style)


@_command("games", "List the games, start one of your own, or check it for faults.")
def games(
    new: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="EXAMPLE FILE.py",
            help="Copy an example, such as pig, to a new file that you can edit",
        ),
    ] = None,
    check: Annotated[
        str | None,
        typer.Option(metavar="FILE.py", help="Play your game at random, and report any faults"),
    ] = None,
    style: Format = "table",
) -> None:
    show(lambda: tripot.games(new=new, check=check), style)


@_command("strategies", "List the bots and their settings, or start one of your own.")
def strategies(
    game: Annotated[str | None, typer.Argument(help=GAME_HELP)] = None,
    new: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="GAME FILE.py", help="Write a short working bot to a new file that you can edit"
        ),
    ] = None,
    style: Format = "table",
) -> None:
    show(lambda: tripot.strategies(new[0], new=new[1]) if new else tripot.strategies(game), style)


@_command("serve", "Open a page in your browser, to change rules and play them.")
@with_flags(ServeOptions)
def serve(
    game: Annotated[str, typer.Argument(help=GAME_HELP)] = next(iter(BUILT_IN)), **options: Any
) -> None:
    tripot.serve(game, **options)


@_command("play", "Play one game yourself, or watch the bots play one.")
@with_flags(PlayOptions)
def play(
    name: Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP)],
    style: Format = "table",
    **options: Any,
) -> None:
    show(lambda: tripot.play(name, **options), style)


@_command("replay", "Check that recorded games follow the rules.")
def replay(
    file: Annotated[
        str, typer.Argument(help="A file of records, as `tripot play --record` writes it")
    ],
    game: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.py", help="If they are games of your own design: that game's file"
        ),
    ] = None,
    style: Format = "table",
) -> None:
    show(lambda: tripot.replay(file, game=game), style)


@_command("hand", "Name a poker hand, or say which of two wins.")
def hand(
    cards: Annotated[list[str], typer.Argument(help="Five cards or more, such as Ah 10d R♥ joker")],
    vs: Annotated[
        str | None, typer.Option(metavar="CARDS", help="Another hand to set it against, in quotes")
    ] = None,
    style: Format = "table",
) -> None:
    show(lambda: tripot.hand(" ".join(cards), vs=vs), style)


def _add_own_command(group: typer.Typer, command: str, game: str) -> None:
    model = own_commands(game)[command]

    def ask(style: Format = "table", **options: Any) -> None:
        show(lambda: getattr(tripot, command)(game, **options), style)

    def ask_about(
        file: Annotated[
            str, typer.Argument(help="A position that you typed, or a file of game records")
        ],
        style: Format = "table",
        **options: Any,
    ) -> None:
        ask(style, file=file, **options)

    function = ask_about if "file" in model.model_fields else ask
    group.command(game, cls=Command, help=model.__doc__)(with_flags(model)(function))


def _add_for_any_game(group: typer.Typer, command: str) -> None:
    model = own_commands("own")[command]

    def ask(context: typer.Context, style: Format = "table", **options: Any) -> None:
        show(lambda: getattr(tripot, command)(context.info_name, **options), style)

    group.command(ANY_GAME, cls=Command, help=model.__doc__)(with_flags(model)(ask))


def _plain_token(word: str) -> str:
    return GAME_ALIASES.get(fold(word), fold(word))


for _name in ("odds", "advise", "solve", "train"):
    _settings = _PLAIN["context_settings"] | {"token_normalize_func": _plain_token}
    _group = typer.Typer(
        help=_summary(_name),
        epilog=page_about(_name),
        subcommand_metavar="GAME ...",
        cls=ByGame,
        **_PLAIN | {"context_settings": _settings},
    )
    app.add_typer(_group, name=_name)
    for _game in BUILT_IN:
        if _name in own_commands(_game):
            _add_own_command(_group, _name, _game)
    if _name in own_commands("own"):
        _add_for_any_game(_group, _name)
