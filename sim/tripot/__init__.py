"""Balance a tabletop game by simulation.

Each function is the command of the same name, and takes that command's options as keywords.
"""
# ruff: noqa: F401 (the imports are for type checkers and editors)

from importlib import import_module

from tripot.version import __version__

TYPE_CHECKING = False  # As typing's, which is slow to import.
_HOMES = {
    "tripot.api.calibration": ("calibrate",),
    "tripot.api.habits": ("habits",),
    "tripot.api.own_commands": ("advise", "odds", "solve", "train"),
    "tripot.api.playing": ("play", "replay"),
    "tripot.api.reference": ("games", "hand", "rules", "strategies"),
    "tripot.api.studies": (
        "balance",
        "checkup",
        "compare",
        "load",
        "report",
        "run",
        "simulate",
        "sweep",
    ),
    "tripot.config.errors": ("InputError", "RunError"),
    "tripot.reporting.result": ("Result",),
    "tripot.web.server": ("serve",),
}

if TYPE_CHECKING:
    from tripot.api.calibration import calibrate
    from tripot.api.habits import habits
    from tripot.api.own_commands import advise, odds, solve, train
    from tripot.api.playing import play, replay
    from tripot.api.reference import games, hand, rules, strategies
    from tripot.api.studies import balance, checkup, compare, load, report, run, simulate, sweep
    from tripot.config.errors import InputError, RunError
    from tripot.reporting.result import Result
    from tripot.web.server import serve
else:

    def __getattr__(name: str) -> object:
        """Names are imported on first use, so that the command is ready for Ctrl-C at once."""
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(home), name))
        raise AttributeError(f"module 'tripot' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})


__all__ = sorted(["__version__", *(name for names in _HOMES.values() for name in names)])
