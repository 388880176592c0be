"""Looking things up: games, rules, strategies and poker hands."""

from pathlib import Path
from typing import Any

from tripot.api.signatures import takes
from tripot.config.errors import InputError, warn
from tripot.config.files import read_bytes, write_file
from tripot.config.settings import setting
from tripot.config.values import one_of
from tripot.console.shell import shell_line
from tripot.game.cases.case import PlayedGame
from tripot.game.installed import game_names, installed
from tripot.game.options import RulesOptions, Text
from tripot.game.registry import find_game
from tripot.game.results.findings import Findings
from tripot.reporting.result import Result
from tripot_evaluators.cards import HAND_CARDS, HAND_NAMES, card_name, format_cards, parse_cards


class ListingOptions(RulesOptions):
    mode: Text | None = setting(None, "Show the values that the settings have in this mode")


@takes(ListingOptions)
def rules(game: str, **options: Any) -> Result:
    """Every setting with its value, range and meaning. `meta["rules_file"]` has them as TOML."""
    asked = ListingOptions.of(options)
    host = find_game(game)
    variant = asked.variant(host.rulebook)
    book = variant.book
    mode = variant.mode_named(asked.mode) if asked.mode else book.plain_mode
    shown = variant.rules(mode)
    rows = [
        {
            "setting": name,
            "value": book.value_of(shown, name),
            "range": book.range_text(name),
            "meaning": book.meaning_of(name),
        }
        for name in book.listed(shown)
    ]
    notes = [f"Editions: {', '.join(book.editions)}."] * (len(book.editions) > 1)
    for other in variant.modes:
        changes = [f"{k}={v}".lower() for k, _, v in book.differences(shown, variant.rules(other))]
        notes += [f"Mode {other}: {', '.join(changes) or 'as above'}."]
    notes += host.consequences(shown)
    title = f"Settings of {book.game} ({', '.join(filter(None, [variant.edition, mode]))})"
    warn(*variant.doubts)
    rules_file = variant.to_toml(complete=True)
    return Result(Findings.of("rules", rows, title=title, notes=notes, rules_file=rules_file))


def _strategy_row(game: PlayedGame, name: str) -> dict[str, Any]:
    row = {"game": game.name, "strategy": name}
    try:
        strategy = game.strategy(name, None)
    except InputError as error:
        return row | {"settings": "", "summary": f"Broken: {error}"}
    settings = " ".join(f"{k}={v}".lower() for k, v in strategy.settings().flat().items())
    return row | {"settings": settings, "summary": strategy.summary}


def _write_new(new: str | Path, text: str, what: str, **beside: bytes) -> None:
    """`beside` has the files that it reads. One that is there already may be an earlier copy."""
    path = Path(new).expanduser()
    if path.suffix != ".py":
        raise InputError(f"a new {what} needs a file that ends in .py")
    if path.exists():
        raise InputError(f"{new} exists already; choose another name")
    others = {path.with_name(name): data for name, data in beside.items()}
    if taken := [
        file for file, data in others.items() if file.exists() and read_bytes(file) != data
    ]:
        raise InputError(f"the {what} needs its own {taken[0].name}; write it to another folder")
    write_file(path, text)
    for file, data in others.items():
        if not file.exists():
            write_file(file, data)


def strategies(game: str | Path | None = None, *, new: str | Path | None = None) -> Result:
    """The installed strategies. With `new`, write a short working one to that `.py` file."""
    if new is None:
        hosts = map(find_game, [game] if game else game_names())
        rows = [_strategy_row(host, name) for host in hosts for name in host.strategies]
        return Result(Findings.of("strategies", rows))
    if game is None:
        raise InputError("a new strategy needs a game")
    _write_new(new, find_game(game).starter.read_text("utf-8"), "strategy")
    notes = [f"Wrote {new}. Try it: {shell_line(['tripot', 'simulate', game, '--strategy', new])}"]
    return Result(Findings.of("strategies", [], notes=notes))


def _game_row(name: str) -> dict[str, Any]:
    from tripot.game.selection import players_text

    try:
        game = find_game(name)
    except InputError as error:
        return {"game": name, "players": "", "modes": "", "summary": f"Broken: {error}"}
    players, modes = players_text(game.players).rpartition(" ")[0], " ".join(game.rulebook.modes)
    return {"game": name, "players": players, "modes": modes, "summary": game.summary}


def games(*, new: tuple[str, str | Path] | None = None, check: str | Path | None = None) -> Result:
    """The installed games. `new=(EXAMPLE, FILE)` writes one to start from; `check` tests one."""
    if new and check:
        raise InputError("give either new or check")
    if check:
        from tripot.own_game.check_command import check_game

        return Result(check_game(str(check)))
    if not new:
        return Result(Findings.of("games", [_game_row(name) for name in game_names()]))
    if isinstance(new, str) or len(new) != 2:
        raise InputError('new takes an example and a file, as in ("pig", "mine.py")')
    example = find_game(one_of("example", new[0], sorted(installed("games"))))
    assert example.source
    _write_new(new[1], example.source.text, "game", **dict(example.source.data_files))
    notes = [f"Wrote {new[1]}. Try it: {shell_line(['tripot', 'simulate', new[1]])}"]
    return Result(Findings.of("games", [], notes=notes))


def _hand_row(text: str) -> dict[str, Any]:
    from tripot_evaluators import poker

    try:
        cards = parse_cards(text)
    except ValueError as error:
        raise InputError(str(error)) from None
    if cards.bit_count() < HAND_CARDS:
        raise InputError(f'a hand needs at least five cards, and "{text}" has {cards.bit_count()}')
    value = int(poker.evaluate_many([cards])[0])
    return {
        "cards": format_cards(cards),
        "category": HAND_NAMES[int(poker.category(value))],
        "best": " ".join(map(card_name, poker.best_five(cards))),
        "value": value,
    }


def hand(cards: str, *, vs: str | None = None) -> Result:
    """Score a poker hand, or two against each other. They may share cards."""
    rows = [_hand_row(text) for text in (cards, vs) if text is not None]
    if vs is not None:
        for row, other in zip(rows, rows[::-1], strict=True):
            gap = row["value"] - other["value"]
            row["result"] = "wins" if gap > 0 else "loses" if gap < 0 else "ties"
    return Result(Findings.of("hand", rows))
