"""Giving a function with `**options` the signature and the help of its option models."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from tripot.config.errors import InputError
from tripot.config.values import one_of
from tripot.game.options import Options

F = TypeVar("F", bound=Callable[..., Any])


def takes(*models: type[Options]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        fields = {name: field for model in models for name, field in model.model_fields.items()}
        signature = inspect.signature(function)
        own = list(signature.parameters.values())[:-1]
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in fields
        ]
        function.__signature__ = signature.replace(parameters=own + keywords)  # type: ignore[attr-defined]
        lines = [f"{name}: {field.description}" for name, field in fields.items()]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *lines])
        return function

    return decorate


def split(options: dict[str, Any], *models: type[Options]) -> list[dict[str, Any]]:
    """The options that belong to each model."""
    known = [name for model in models for name in model.model_fields]
    named: dict[str, Any] = {}
    for key, value in options.items():
        name = one_of("option", key, known)
        if value is not None and named.setdefault(name, value) is not value:
            raise InputError(f'the option "{name}" is given twice')
    return [{k: v for k, v in named.items() if k in model.model_fields} for model in models]
