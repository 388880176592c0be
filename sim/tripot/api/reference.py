"""Looking things up: rules, strategies and poker hands."""

from pathlib import Path
from typing import Any

from tripot.api.signatures import takes
from tripot.config.errors import InputError, log
from tripot.config.files import write_file
from tripot.config.settings import setting
from tripot.game.findings import Findings
from tripot.game.options import RulesOptions, Text
from tripot.game.registry import GAMES, find_game, game_name, installed
from tripot.reporting.result import Result
from tripot_evaluators.cards import HAND_CARDS, HAND_NAMES, card_name, format_cards, parse_cards


class ListingOptions(RulesOptions):
    mode: Text | None = setting(None, "River Rats: show the values of this mode")


@takes(ListingOptions)
def rules(game: str, **options: Any) -> Result:
    """Every setting with its value, range and meaning. `meta["rules_file"]` has them as TOML."""
    asked = ListingOptions.of(options)
    variant = asked.variant(game)
    book = variant.book
    mode = variant.mode_named(asked.mode) if asked.mode else book.plain_mode
    values, rows = variant.rules(mode).flat(), []
    for name, value in values.items():
        meaning = book.model.model_fields[name.partition(".")[0]].description
        rows.append(
            {
                "setting": name,
                "value": value,
                "range": book.model.range_text(name),
                "meaning": meaning,
            }
        )
    notes = [f"Editions: {', '.join(book.editions)}."]
    for other in variant.modes:
        changes = [
            f"{k}={v}".lower() for k, v in variant.rules(other).flat().items() if v != values[k]
        ]
        notes += [f"Mode {other}: {', '.join(changes) or 'as above'}."]
    title = f"Settings of {book.game} ({', '.join(filter(None, [variant.edition, mode]))})"
    for doubt in variant.doubts:
        log.warning(f"Warning: {doubt}.")
    rules_file = variant.to_toml(complete=True)
    return Result(Findings.of("rules", rows, title=title, notes=notes, rules_file=rules_file))


def _strategy_row(game: str, name: str) -> dict[str, Any]:
    from tripot.bots.strategy import Bot

    try:
        strategy = Bot(game, name).strategy
    except InputError as error:
        return {"game": game, "strategy": name, "settings": "", "summary": f"Broken: {error}"}
    settings = " ".join(f"{key}={value}".lower() for key, value in strategy.settings())
    return {"game": game, "strategy": name, "settings": settings, "summary": strategy.summary}


def strategies(game: str | None = None, *, new: str | Path | None = None) -> Result:
    """The installed strategies. With `new`, write a short working one to that `.py` file."""
    games = [game_name(game)] if game else list(GAMES)
    if new is None:
        rows = [_strategy_row(name, s) for name in games for s in installed("strategies", name)]
        return Result(Findings.of("strategies", rows))
    path = Path(new).expanduser()
    if game is None or path.suffix != ".py":
        raise InputError("a new strategy needs a game and a file that ends in .py")
    if path.exists():
        raise InputError(f"{new} exists already; choose another name")
    write_file(path, find_game(game).starter.read_bytes())
    notes = [f"Wrote {new}. Try it: tripot simulate {games[0]} --strategy {new}"]
    return Result(Findings.of("strategies", [], notes=notes))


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
