"""The games, bots and audiences that the page may choose: those installed or named at start."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tripot.bots.strategy import Bot
from tripot.config.errors import InputError, unknown
from tripot.config.values import Row
from tripot.game.audience_file import read_audience
from tripot.game.cases.audience import GRADED
from tripot.game.cases.lineup import scale_of
from tripot.game.installed import BUILT_IN, game_names
from tripot.game.interface import Game, ShownGame
from tripot.game.play.records import HUMAN
from tripot.game.registry import find_game
from tripot.web import requests
from tripot.web.options import ServeOptions
from tripot.web.rules_form import as_rules
from tripot.web.scratch import Scratch

_PLAYTESTERS_FILE = "my-playtesters.toml"


def _by_label(given: list[str] | None, label_of: Callable[[str], str]) -> dict[str, str]:
    """A saved game names its bots by their labels, so a label may stand for one thing only."""
    found: dict[str, str] = {}
    for text in given or ():
        if (first := found.setdefault(label := label_of(text), text)) != text:
            raise InputError(f'{first} and {text} would both be "{label}" on the page; rename one')
    return found


def _opening_rules(game: ShownGame, file: str) -> Row:
    """A browser takes them once for each `start`, so that a reload keeps the user's edits."""
    variant = game.rulebook.open(None, file).checked()
    return as_rules(variant) | {"start": time.time()}


def _skill_means(game: Game) -> str:
    if meaning := game.wording.bots.get(GRADED):
        return f"Skill 60 is that of a bot {meaning.replace('{}', '60')}."
    return "The higher the skill, the fewer mistakes: 5 is a first game, and 90 the best to hand."


def _evens(game: Game) -> list[str]:
    """What `balance` can make even."""
    has = {"seats": not game.wins_together, "roles": game.roles, "cards": game.rulebook.sheet}
    return [aim for aim in game.knobs if aim != "target"] + [aim for aim in has if has[aim]]


class Catalogue:
    """A designer's file is read again for each request, so an edit shows at once."""

    def __init__(self, first: str, options: ServeOptions) -> None:
        game = find_game(first)
        self.first = game.name
        self._games = {game.name: first} | {n: n for n in game_names() if n != game.name}
        self._bots = _by_label(options.strategy, lambda text: Bot.parse(game, text).label)
        self._audiences = _by_label(options.audience, lambda path: read_audience(game, path).name)
        self.scratch = Scratch()
        self._rules = options.rules and _opening_rules(game, options.rules)

    def argument(self, name: str) -> str:
        """As the API takes a game."""
        if name not in self._games:
            raise unknown("game", name, self._games)
        return self._games[name]

    def game(self, name: str) -> Any:
        return find_game(self.argument(name))

    def _own(self, name: str, named: dict[str, str]) -> dict[str, str]:
        return named if name == self.first else {}

    def bots(self, name: str) -> dict[str, str]:
        """By its label, what `--strategy` takes for each."""
        installed = [each for each in self.game(name).strategies if each != HUMAN]
        return dict(zip(installed, installed, strict=True)) | self._own(name, self._bots)

    def bot(self, name: str, label: str, skill: int) -> str:
        if label not in (bots := self.bots(name)):
            raise unknown("bot", label, bots)
        return f"{GRADED}@skill={skill}" if label == GRADED else bots[label]

    def audiences(self, name: str) -> dict[str, str]:
        """By its label, what `--audience` takes for each."""
        return self._own(name, self._audiences) | {each: each for each in self.game(name).audiences}

    def players(self, asked: requests.OfPlayers) -> Row:
        """The option of a study that seats a bot or an audience."""
        if asked.who == requests.MY_PLAYTESTERS:
            return {"audience": str(self.scratch.file_with(_PLAYTESTERS_FILE, asked.playtesters))}
        if audience := self.audiences(asked.game).get(asked.who):
            return {"audience": audience}
        return {"strategy": self.bot(asked.game, asked.who, asked.skill)}

    def rules(self, asked: requests.OfRules) -> Row:
        """The options of a study that give it these rules."""
        book = self.game(asked.game).rulebook
        asked.variant(book)  # It refuses a change that names a file.
        edition = {"edition": asked.edition} if len(book.editions) > 1 else {}
        return edition | ({"set": asked.changes} if asked.changes else {})

    def _entry(self, name: str) -> Row:
        game = self.game(name)
        book, bots = game.rulebook, {}
        for label, text in self.bots(name).items():
            with suppress(InputError):  # A broken plug-in is left out.
                bots[label] = Bot.parse(game, text).strategy.summary
        return {
            "name": name,
            "title": game.wording.title,
            "summary": game.summary,
            "table": name if name in BUILT_IN else "plain",
            "players": [game.players[0], game.players[-1]],
            "size": game.wording.size,
            "drawn": game.wording.lot and game.wording.lot.member,
            "together": game.wins_together,
            "measure": game.wording.words(next(iter(game.measures))),
            "for_score": game.is_for_score_alone,
            "editions": list(book.editions),
            "plain_mode": book.plain_mode,
            "bots": bots,
            "usual_bot": GRADED if name in BUILT_IN else game.default_strategy,
            "audiences": list(self.audiences(name)),
            "roles": game.roles,
            "evens": _evens(game),
            "rules": self._rules if name == self.first else None,
            "skills": scale_of(game)[0],
            "skill_means": _skill_means(game),
        }

    def listing(self) -> list[Row]:
        """An installed game that is broken is left out, but not the one that was asked for."""
        entries = [self._entry(self.first)]
        for name in list(self._games)[1:]:
            with suppress(InputError):
                entries.append(self._entry(name))
        return entries
