"""The errors that users meet, and notes to them."""

import difflib
import logging
from collections.abc import Iterable

log = logging.getLogger("tripot")


class InputError(ValueError):
    """An option, a setting or a file cannot be used. The message names the cause."""


class RunError(RuntimeError):
    """Good input, but the work failed: a strategy broke, a disk is full, a cluster is gone."""


def warn(*warnings: str) -> None:
    for warning in warnings:
        log.warning(f"Warning: {warning}.")


def unknown(what: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not one of the choices, with a suggestion."""
    choices = list(choices)
    close = difflib.get_close_matches(str(name)[:100].lower(), choices, n=1)
    if close:
        hint = f'did you mean "{close[0]}"?'
    elif not choices:
        hint = "there is none to choose from"
    else:
        hint = f"choose from {', '.join(choices[:12])}{', ...' if len(choices) > 12 else ''}"
    return InputError(f'unknown {what} "{str(name)[:60]}"; {hint}')
