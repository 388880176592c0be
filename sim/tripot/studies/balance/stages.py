"""How far a balance study has come."""

from tripot.running.runner import Runner

_MOST_GUESSED = 0.9
"""The search stops by itself, so its share is a guess that never reaches the end."""


class Stages:
    """`games` is a guess at all that the study will play."""

    def __init__(self, runner: Runner, games: int) -> None:
        self._runner, self._games = runner, games
        self._seconds, self._played = runner.seconds, runner.played

    def show(self, text: str, *, timed: bool = True) -> None:
        runner = self._runner
        share = min(_MOST_GUESSED, (runner.played - self._played) / max(1, self._games))
        spent = runner.seconds - self._seconds
        is_known = timed and 0 < share < _MOST_GUESSED
        runner.stage = (text, share, spent * (1 - share) / share if is_known else None)
