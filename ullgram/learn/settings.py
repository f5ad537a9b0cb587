"""What to learn with: a preset, changes to it, and a seed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ullgram.learn.options import make_options, unknown_name
from ullgram.learn.presets import DEFAULTS, FROM_PARSES, GIVEN, PRESETS
from ullgram.learn.registry import find_stage

COMPILE = "compile"  # options under this name are kept for the compiler


@dataclass(frozen=True)
class Settings:
    """`changes` choose stages and set options: `{"clusterer": "discrim", "discrim.cut": 0.6}`."""

    preset: str = "default"
    changes: Mapping[str, object] = field(default_factory=dict)
    seed: int = 0

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise unknown_name("preset", self.preset, PRESETS)
        for key, value in self.changes.items():
            owner, dot, _ = key.partition(".")
            if not dot and key not in DEFAULTS:
                raise unknown_name("setting", key, [*DEFAULTS, "STAGE.OPTION"])
            if not dot and (key, value) != ("parser", GIVEN):
                find_stage(str(value), key)
            if dot and owner != COMPILE:
                make_options(find_stage(owner).options, owner, self.values_of(owner))

    def values(self, parsed_input: bool = False) -> dict[str, object]:
        """Every key that is set. Parsed input keeps its parses unless `changes` name a parser."""
        preset = PRESETS[self.preset].values
        if parsed_input and self.changes.get("parser", GIVEN) == GIVEN:
            return DEFAULTS | FROM_PARSES | preset | {"parser": GIVEN} | dict(self.changes)
        return DEFAULTS | preset | dict(self.changes)

    def values_of(self, owner: str, parsed_input: bool = False) -> dict[str, object]:
        return {
            key.removeprefix(f"{owner}."): value
            for key, value in self.values(parsed_input).items()
            if key.startswith(f"{owner}.")
        }
