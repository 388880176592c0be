"""Balance a tabletop game by simulation.

Each function is the command of the same name, and takes that command's options as keywords.
"""

from tripot.api.games import advise, odds, play, replay, solve, train
from tripot.api.reference import hand, rules, strategies
from tripot.api.studies import balance, compare, load, report, run, simulate, sweep
from tripot.config.errors import InputError, RunError
from tripot.reporting.result import Result
from tripot.version import __version__

__all__ = [
    "InputError",
    "Result",
    "RunError",
    "__version__",
    "advise",
    "balance",
    "compare",
    "hand",
    "load",
    "odds",
    "play",
    "replay",
    "report",
    "rules",
    "run",
    "simulate",
    "solve",
    "strategies",
    "sweep",
    "train",
]
