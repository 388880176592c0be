"""Validated, frozen groups of settings: of a game's rules, a strategy or a command."""

import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_serializer,
)

from tripot.config import values
from tripot.config.errors import InputError
from tripot.config.files import read_bytes

MAX_ATTACHMENT_BYTES = 32 << 20

Whole = Annotated[int, BeforeValidator(values.whole)]
Number = Annotated[float, BeforeValidator(values.number)]
Fraction = Annotated[float, BeforeValidator(values.fraction)]
Switch = Annotated[bool, BeforeValidator(values.switch)]


def named(
    what: str, choices: tuple[str, ...], aliases: Mapping[str, str] | None = None
) -> BeforeValidator:
    return BeforeValidator(lambda name: values.one_of(what, name, choices, aliases))


def setting(default: Any, meaning: str, *allowed: Any) -> Any:
    """A field with its meaning, and the range of a number or the choices of a name."""
    bounds: dict[str, Any] = {}
    if allowed and isinstance(allowed[0], int | float):
        bounds = {"ge": allowed[0], "le": allowed[1]}
    return Field(default, description=meaning, json_schema_extra={"allowed": [*allowed]}, **bounds)


@cache
def _adapter(model: Any, name: str) -> TypeAdapter[Any]:
    field = model.model_fields[name]
    hint: Any = Annotated[field.annotation, *field.metadata, None]
    return TypeAdapter(hint)


_TYPES = ("str", "int", "float", "bool")


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __hash__(self) -> int:
        return hash(self.model_dump_json())

    @classmethod
    def read(cls, given: Mapping[str, Any], what: str = "setting") -> Self:
        """Validate, with keys in any letter case. Raises InputError."""
        fields: dict[str, Any] = {}
        for key, value in given.items():
            name = values.one_of(what, key, cls.model_fields)
            if name in fields:
                raise InputError(f'the {what} "{name}" is given twice')
            fields[name] = value
        try:
            return cls(**fields)
        except ValidationError as error:
            raise InputError(cls._explain(error.errors()[0])) from None

    @classmethod
    def read_field(cls, name: str, value: Any) -> Any:
        try:
            return _adapter(cls, name).validate_python(value)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(cls._explain({**problem, "loc": (name, *problem["loc"])})) from None

    @classmethod
    def allowed(cls, name: str) -> list[Any]:
        """The two ends of a number's range, or all the choices of a name or a switch."""
        field = cls.model_fields[name.partition(".")[0]]
        extra: Any = field.json_schema_extra or {}
        return [False, True] if field.annotation is bool else extra.get("allowed", [])

    @classmethod
    def range_text(cls, name: str) -> str:
        allowed = cls.allowed(name)
        if allowed and type(allowed[0]) in (int, float):
            return f"{allowed[0]:,} to {allowed[1]:,}"
        return ", ".join(str(choice).lower() for choice in allowed)

    @classmethod
    def _explain(cls, problem: Any) -> str:
        # A place also holds positions in lists, and the types that a value was tried as.
        parts = [part for part in problem["loc"] if isinstance(part, str)]
        name = ".".join(part for part in parts if "[" not in part and part not in _TYPES)
        if problem["type"] in ("greater_than_equal", "less_than_equal") and cls.allowed(name):
            return f"{name} must be from {cls.range_text(name)}, not {problem['input']}"
        if problem["type"] == "missing":
            return f'"{name}" is missing'
        cause = str(problem.get("ctx", {}).get("error", problem["msg"].lower()))
        return f"{name}: {cause}" if name else cause

    def flat(self) -> dict[str, Any]:
        return values.flatten(self.model_dump(mode="json"))


class Attachment(BaseModel):
    """A user's file, read once. It travels to workers, and its digest identifies results."""

    model_config = ConfigDict(frozen=True, defer_build=True)
    path: str
    data: bytes = Field(repr=False)

    @classmethod
    def read(cls, path: Any) -> "Attachment":
        if isinstance(path, Attachment):
            return path
        data = read_bytes(str(path), MAX_ATTACHMENT_BYTES)
        return cls(path=str(Path(str(path)).expanduser().absolute()), data=data)

    @model_serializer
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]
