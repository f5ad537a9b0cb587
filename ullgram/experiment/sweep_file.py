"""A sweep as a TOML file: what to learn from, what to score on, and which settings to vary."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from ullgram.corpus.passage import Layout
from ullgram.errors import InputError, UllgramError
from ullgram.files import StrPath, read_text
from ullgram.learn import Settings
from ullgram.names import under
from ullgram.settings import Count, convert, unknown_name

MOST_VARIANTS = 1000
_READING = ("encoding", "layout", "column")
_KEYS = ("inputs", "corpora", "reference", *_READING, "preset", "seed", "set", "vary")


@dataclass(frozen=True)
class Sweep:
    """Keys of `fixed` and `varied` are those of `Settings.changes`, `preset` and `seed`."""

    inputs: Sequence[StrPath]
    corpora: Sequence[StrPath]
    varied: Mapping[str, Sequence[object]]
    fixed: Mapping[str, object] = field(default_factory=dict)
    reference: StrPath | None = None
    encoding: str = "utf-8"
    layout: Layout = "auto"
    column: str | None = None

    def __post_init__(self) -> None:
        if not (self.inputs and self.corpora and self.varied):
            raise UllgramError("a sweep needs `inputs`, `corpora` and a setting under [vary]")
        for key, values in self.varied.items():
            if not isinstance(values, list | tuple) or not values:
                raise UllgramError(f"{key} under [vary] must be a list of values")
            if key in self.fixed:
                raise UllgramError(f"{key} is both set and varied")
        if prod(map(len, self.varied.values())) > MOST_VARIANTS:
            raise UllgramError(f"a sweep has at most {MOST_VARIANTS} variants")
        list(self.combinations())

    def combinations(self) -> Iterator[tuple[dict[str, object], Settings]]:
        for values in product(*self.varied.values()):
            chosen = dict(zip(self.varied, values, strict=True))
            changes = dict(self.fixed) | chosen
            preset, seed = changes.pop("preset", "default"), changes.pop("seed", 0)
            yield chosen, Settings(str(preset), changes, convert(seed, Count, "seed"))


def read_sweep(path: StrPath) -> Sweep:
    """Names of files in it are relative to its own folder."""
    try:
        content = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise InputError(f"not valid TOML: {error}", path, line and int(line[1])) from None

    def beside(name: object) -> StrPath:
        return under(Path(path).parent, str(name))

    def file(name: object) -> str:
        return str(Path(path).parent / Path(str(name)).expanduser())

    def listed(key: str) -> list[StrPath]:
        names = content.get(key, [])
        return list(map(beside, names if isinstance(names, list) else [names]))

    try:
        if strange := [key for key in content if key not in _KEYS]:
            raise unknown_name("key", strange[0], _KEYS)
        fixed: dict[str, Any] = {key: content[key] for key in ("preset", "seed") if key in content}
        fixed |= _dotted(content.get("set", {}), "set")
        varied = _dotted(content.get("vary", {}), "vary")
        for table in (fixed, varied):
            for key, value in table.items():
                if key.endswith(".path"):
                    table[key] = list(map(file, value)) if type(value) is list else file(value)
        reference = beside(content["reference"]) if "reference" in content else None
        reading: dict[str, Any] = {key: str(content[key]) for key in _READING if key in content}
        return Sweep(listed("inputs"), listed("corpora"), varied, fixed, reference, **reading)
    except UllgramError as error:
        raise InputError(str(error), path) from None


def _dotted(table: object, name: str) -> dict[str, Any]:
    """TOML reads `discrim.cut = 0.5` as a table in a table."""
    if not isinstance(table, dict):
        raise UllgramError(f"`{name}` must be a table: [{name}]")
    flat: dict[str, Any] = {}
    for key, value in table.items():
        inner = value if isinstance(value, dict) else {"": value}
        flat |= {f"{key}.{option}".removesuffix("."): each for option, each in inner.items()}
    return flat
