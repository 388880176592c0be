"""How far a whole balance study has come."""

from collections.abc import Mapping

from tripot.running.runner import Runner


class Stages:
    """`work` is the size of each stage of each mode, in the order that they are run."""

    def __init__(self, runner: Runner, work: Mapping[str, Mapping[str, float]]) -> None:
        self._runner, self._started = runner, runner.seconds
        self._work = {(mode, stage): size for mode in work for stage, size in work[mode].items()}

    def show(self, mode: str, stage: str, done: int = 0, out_of: int = 0) -> None:
        """The time left is not known until some candidates have been tried."""
        place, sizes = list(self._work).index((mode, stage)), list(self._work.values())
        share = (sum(sizes[:place]) + sizes[place] * done / max(1, out_of)) / sum(sizes)
        spent = self._runner.seconds - self._started
        left = spent * (1 - share) / share if done or place > 1 else None
        text = f"{done} of {out_of} {stage}" if out_of else stage
        self._runner.stage = (f"{mode}: {text}" if mode else text, share, left)
