"""The one check of settings, whether they come from Python, the command line or a sweep file.

A settings class is a frozen dataclass whose annotations say what is allowed. msgspec checks a value
against its annotation; this module adds the command line's spellings, and words the errors.
"""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from difflib import get_close_matches
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_type_hints

import msgspec
from msgspec import inspect as kinds

from ullgram.errors import UllgramError

MOST_LISTED = 40
LARGEST = 2**63  # kernels take 64-bit numbers
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

T = TypeVar("T")


def Range(least: float, most: float | None = None) -> msgspec.Meta:
    """Annotates a number with its bounds, both included."""
    return msgspec.Meta(ge=least, le=most)


Count = Annotated[int, Range(0)]
Positive = Annotated[int, Range(1)]
Share = Annotated[float, Range(0, 1)]
Amount = Annotated[float, Range(0)]


class Checked:
    """Base of a frozen dataclass that refuses values which its annotations do not allow."""

    def __post_init__(self: Any) -> None:
        hints = _hints(type(self))
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not field.default:
                object.__setattr__(self, field.name, convert(value, hints[field.name], field.name))


def make_options(kind: type[T], owner: str, values: Mapping[str, object]) -> T:
    """An instance of any dataclass, `Checked` or not. Messages call its fields `owner.field`."""
    hints = _hints(kind)
    converted = {}
    for name, value in values.items():
        if name not in hints:
            raise unknown_name("option", f"{owner}.{name}", (f"{owner}.{n}" for n in hints))
        converted[name] = convert(value, hints[name], f"{owner}.{name}")
    try:
        return kind(**converted)
    except ValueError as error:  # from a plugin's own `__post_init__`
        raise UllgramError(f"{owner}: {error}") from None


def convert(value: Any, hint: Any, name: str) -> Any:
    """A value, or its spelling, as the type `hint`."""
    kind = kinds.type_info(hint)
    try:
        return msgspec.convert(_read(value, kind), hint, dec_hook=_custom)
    except ValueError:
        raise UllgramError(f"{name} must be {_describe(kind)}, not {value!r}") from None


def spelled(value: object) -> str:
    """A value as the command line takes it."""
    if isinstance(value, tuple | list):
        return ",".join(map(spelled, value))
    if isinstance(value, Enum):
        return str(value.value)
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def unknown_name(kind: str, name: object, known: Iterable[str]) -> UllgramError:
    known = list(known)
    close = get_close_matches(str(name), known, 1)
    hint = f"; choose from {', '.join(known)}" if 0 < len(known) <= MOST_LISTED else ""
    hint = f"; did you mean {close[0]!r}?" if close else hint
    return UllgramError(f"unknown {kind} {name!r}{hint}")


def _hints(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: hints[field.name] for field in fields(kind) if field.init}


def _custom(hint: type, value: Any) -> Any:
    return Path(value) if hint is Path else value


def _read(value: Any, kind: kinds.Type) -> Any:
    """What a spelling stands for. Other values pass, for msgspec to judge."""
    word = spelled(value).strip().lower()
    match kind:
        case kinds.UnionType(types=types):
            return None if kind.includes_none and word == "none" else _read(value, types[0])
        case kinds.VarTupleType(item_type=item) if isinstance(value, Iterable):
            parts = value.split(",") if isinstance(value, str) else value
            return [_read(part, item) for part in parts]
        case kinds.IntType() | kinds.FloatType():
            number = int(word) if isinstance(kind, kinds.IntType) else float(word)
            if not abs(number) < LARGEST:
                raise ValueError(word)
            return number
        case kinds.BoolType():
            return _TRUTH.get(word, value)
        case kinds.StrType() if value is not None:
            return str(value)
        case kinds.LiteralType() | kinds.EnumType():
            return {spelled(choice).lower(): choice for choice in _choices(kind)}.get(word, value)
    return value


def _choices(kind: kinds.LiteralType | kinds.EnumType) -> Iterable[object]:
    return kind.values if isinstance(kind, kinds.LiteralType) else kind.cls


def _describe(kind: kinds.Type) -> str:
    match kind:
        case kinds.UnionType(types=types):
            return ", or ".join(map(_describe, types))
        case kinds.VarTupleType(item_type=item):
            return f"a list, each item {_describe(item)}"
        case kinds.DictType(value_type=item):
            return f"a mapping from each name to {_describe(item)}"
        case kinds.IntType(ge=least, le=most) | kinds.FloatType(ge=least, le=most):
            number = "a whole number" if isinstance(kind, kinds.IntType) else "a number"
            if least is None:
                return number
            bounds = f"at least {least}" if most is None else f"from {least} to {most}"
            return f"{number}, {bounds}"
        case kinds.BoolType():
            return "true or false"
        case kinds.LiteralType() | kinds.EnumType():
            return f"one of {', '.join(map(spelled, _choices(kind)))}"
        case kinds.NoneType():
            return "none"
        case kinds.CustomType(cls=cls):
            return f"a {cls.__name__.lower()}"
    return "text"
