"""What is scored and how, and the signature that records it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Annotated, Literal

from ullgram import __version__
from ullgram.errors import UllgramError
from ullgram.linkparser import ParseSettings
from ullgram.settings import Checked, Count, Positive, Range

Unknown = Literal["guess", "any-class", "unlinked", "skip"]
Ignore = Literal["nothing", "period", "punctuation"]
Skip = Literal["quoted", "retokenised", "linkless", "failed"]

OTHER_GROUP = "Other"
UNLABELLED = "(none)"

# Link Grammar's types as in Vepstas, "Grammar Evaluation Results"; then Universal Dependencies'.
DEFAULT_GROUPS: Mapping[str, tuple[str, ...]] = {
    "Primary": (
        *("S", "O", "MV", "SI", "CV"),
        *("nsubj", "obj", "iobj", "obl", "csubj", "ccomp", "xcomp", "advcl"),
    ),
    "Secondary": (
        *("A", "AN", "B", "C", "D", "E", "EA", "G", "J", "M", "MX", "R"),
        *("amod", "compound", "det", "advmod", "flat", "case", "nmod", "appos", "acl", "mark"),
    ),
    "Punctuation": ("X", "punct"),
}

_LINK_TYPE = re.compile(r"_I|[A-Z][A-Z_]*|[^:]+")  # `_I` starts each idiom's own label


@lru_cache(maxsize=1 << 16)
def link_type(label: str) -> str:
    """`S` for `Ss*b`, and `nsubj` for `nsubj:pass`."""
    return match[0] if (match := _LINK_TYPE.match(label)) else UNLABELLED


@dataclass(frozen=True)
class ScoreSettings(Checked):
    """docs/scores.md defines each of these."""

    unknown: Unknown = "guess"
    lowercase: bool = False
    gold_tokens: bool = False
    walls: bool = False
    ignore: Ignore = "nothing"
    skip: tuple[Skip, ...] = ()
    max_length: Positive | None = None
    min_frequency: Positive = 1
    stop_tokens: tuple[str, ...] = ()
    strict: bool = False
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=lambda: DEFAULT_GROUPS)
    resamples: Annotated[int, Range(1, 100_000)] = 1000
    seed: Count = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(name and types for name, types in self.groups.items()):
            raise UllgramError("each group needs a name and link types: NAME=TYPE,TYPE")

    def group_of(self, link_type: str) -> str:
        return next((g for g, types in self.groups.items() if link_type in types), OTHER_GROUP)


def signature(settings: ScoreSettings, parsing: ParseSettings | None = None, **more: str) -> str:
    """Scores are comparable when their signatures are equal."""
    values = {each.name: getattr(settings, each.name) for each in fields(settings)}
    groups = [f"{name}={'+'.join(types)}" for name, types in settings.groups.items()]
    values["groups"] = "default" if settings.groups == DEFAULT_GROUPS else tuple(groups)
    if parsing:
        cost_limit = "own" if parsing.cost_limit is None else parsing.cost_limit
        values |= {"limit": parsing.linkage_limit, "timeout": parsing.timeout}
        values |= {"nulls": parsing.nulls, "cost_limit": cost_limit}
    values = {"ullgram": __version__} | more | values
    return "|".join(f"{name.replace('_', '-')}:{_spell(value)}" for name, value in values.items())


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return ",".join(value) or "none"
    return "none" if value is None else str(value)
