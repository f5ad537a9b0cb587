"""A stage's options: a frozen dataclass, filled from typed values or from their spellings."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from ullgram.errors import InputError, UllgramError


@dataclass(frozen=True)
class Range:
    """Annotates a number with its bounds, both included."""

    least: float
    most: float = math.inf

    def __str__(self) -> str:
        if self.most == math.inf:
            return f"at least {self.least}"
        return f"from {self.least} to {self.most}"


Positive = Annotated[int, Range(1)]
Share = Annotated[float, Range(0, 1)]
Amount = Annotated[float, Range(0)]

MOST_LISTED = 40
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def unknown_name(kind: str, name: object, known: Iterable[str]) -> UllgramError:
    known = list(known)
    close = get_close_matches(str(name), known, 1)
    hint = f"; choose from {', '.join(known)}" if 0 < len(known) <= MOST_LISTED else ""
    hint = f"; did you mean {close[0]!r}?" if close else hint
    return UllgramError(f"unknown {kind} {name!r}{hint}")


def make_options(kind: type, owner: str, values: Mapping[str, object]) -> Any:
    """An instance of the dataclass `kind`. Messages call its fields `owner.field`."""
    hints = get_type_hints(kind, include_extras=True)
    names = [field.name for field in fields(kind)]
    converted = {}
    for name, value in values.items():
        if name not in names:
            raise unknown_name("option", f"{owner}.{name}", (f"{owner}.{n}" for n in names))
        converted[name] = convert(value, hints[name], f"{owner}.{name}")
    try:
        return kind(**converted)
    except ValueError as error:
        raise UllgramError(f"{owner}: {error}") from None


def convert(value: Any, hint: Any, name: str) -> Any:
    try:
        return _convert(value, hint)
    except ValueError as error:
        raise UllgramError(f"{name} must be {error}, not {value!r}") from None


def spelled(value: object) -> str:
    """A value as the command line takes it."""
    if isinstance(value, tuple | list):
        return ",".join(map(spelled, value))
    if isinstance(value, Enum):
        return str(value.value)
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _convert(value: Any, hint: Any, bounds: Range | None = None) -> Any:
    """Raises a ValueError that describes what was expected."""
    origin, arguments = get_origin(hint), get_args(hint)
    text = spelled(value).strip()
    if origin is Annotated:
        return _convert(value, arguments[0], arguments[1])
    if origin in (Union, UnionType):
        if NoneType in arguments and text.lower() == "none":
            return None
        return _convert(value, arguments[0])
    if origin is tuple:
        parts = value if isinstance(value, tuple | list) else text.split(",")
        return tuple(_convert(part, arguments[0]) for part in parts)
    if hint in (int, float):
        return _number(text, hint, bounds or (Range(0) if hint is int else None))
    if hint in (str, Path):
        return hint(str(value))
    if hint is bool:
        choices: Mapping[str, object] = _TRUTH
    else:
        choices = {spelled(choice): choice for choice in (arguments if origin is Literal else hint)}
    if text.lower() not in choices:
        raise ValueError("true or false" if hint is bool else f"one of {', '.join(choices)}")
    return choices[text.lower()]


def _number(text: str, kind: type, bounds: Range | None) -> float:
    expected = ("a whole number" if kind is int else "a number") + (f", {bounds}" if bounds else "")
    try:
        number = kind(text)
    except ValueError:
        raise ValueError(expected) from None
    if not abs(number) < 2**63 or (bounds and not bounds.least <= number <= bounds.most):
        raise ValueError(expected)
    return number


def require_file(path: Path | None) -> Path:
    """For the `__post_init__` of options whose `path` names a file that the stage reads."""
    if path is None:
        raise ValueError("its option `path` must name a file")
    if not path.exists():
        raise InputError("no such file", path)
    return path
