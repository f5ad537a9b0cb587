from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal

import numpy as np
import pytest

import ullgram
from ullgram import UllgramError
from ullgram.settings import Checked, Count, Positive, Share, make_options


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


@dataclass(frozen=True)
class Plain:
    size: Positive = 1
    most: Count | None = 5
    share: Share = 0.5
    cut: float = 0.0
    wall: bool = True
    unknown: Literal["ranked", "none"] = "ranked"
    side: Side = Side.LEFT
    skip: tuple[Literal["quoted", "failed"], ...] = ()
    path: Path | None = None
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Guarded(Plain, Checked):
    pass


makers = pytest.mark.parametrize(
    "make", [lambda values: make_options(Plain, "stage", values), lambda values: Guarded(**values)]
)


@makers
@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("size", " 12", 12),
        ("size", np.int64(3), 3),
        ("most", "None", None),
        ("share", ".25", 0.25),
        ("share", 1, 1.0),
        ("wall", "Off", False),
        ("wall", np.False_, False),
        ("unknown", "none", "none"),
        ("side", "RIGHT", Side.RIGHT),
        ("skip", "quoted,failed", ("quoted", "failed")),
        ("skip", ["failed"], ("failed",)),
        ("path", "a/b", Path("a/b")),
        ("groups", {"Core": ["S", "O"]}, {"Core": ("S", "O")}),
    ],
)
def test_values_and_spellings_are_read(make, name, given, expected):
    value = getattr(make({name: given}), name)
    assert (value, type(value)) == (expected, type(expected))


@makers
@pytest.mark.parametrize(
    ("name", "given", "allowed"),
    [
        ("size", 0, "a whole number, at least 1"),
        ("size", 2.5, "a whole number"),
        ("size", True, "a whole number"),
        ("size", 10**30, "a whole number"),
        ("most", -1, "a whole number, at least 0, or none"),
        ("share", "1.5", "a number, from 0 to 1"),
        ("cut", float("nan"), "a number"),
        ("wall", "maybe", "true or false"),
        ("unknown", "all", "one of .*ranked"),
        ("skip", ("quote",), "a list, each item one of .*quoted"),
        ("skip", 3, "a list"),
        ("path", 3, "a path"),
        ("groups", {"Core": "S"}, "a mapping"),
    ],
)
def test_a_refusal_says_what_is_allowed(make, name, given, allowed):
    with pytest.raises(UllgramError, match=f"{name} must be {allowed}"):
        make({name: given})


@pytest.mark.parametrize(
    ("make", "allowed"),
    [
        (lambda: ullgram.ScoreSettings(ignore="punct"), "one of nothing, period, punctuation"),
        (lambda: ullgram.ParseSettings(timeout=-1), "from 1 to 86400"),
        (lambda: ullgram.CompileSettings(costs="MI2"), "one of mi, none, probability"),
        (lambda: ullgram.Settings(seed=-1), "at least 0"),
        (lambda: ullgram.using_workers(0).__enter__(), "at least 1"),
    ],
)
def test_the_public_settings_are_checked(make, allowed):
    with pytest.raises(UllgramError, match=allowed):
        make()
