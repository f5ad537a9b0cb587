"""What a user can choose about a compilation."""

from dataclasses import dataclass
from typing import Literal, get_args

Format = Literal["text", "sqlite"]
Costs = Literal["probability", "mi", "none"]
Unknown = Literal["ranked", "every-class", "none"]


@dataclass(frozen=True)
class CompileSettings:
    format: Format = "text"
    costs: Costs = "probability"  # -ln P, the report's -MI in bits, or none
    min_count: float = 0.0  # drop the alternatives that were seen less often
    min_probability: float = 0.0  # or that have a smaller share of their factor
    all_senses: bool = False  # lose no sense's links, even if most link types then become one
    merge_links: bool = True  # merge derived link types that behave alike
    unknown: Unknown = "ranked"  # "every-class" is the report's way
    unknown_classes: int | None = None  # the most that a ranked unknown word may take

    def __post_init__(self) -> None:
        for name, choices in (("format", Format), ("costs", Costs), ("unknown", Unknown)):
            if getattr(self, name) not in get_args(choices):
                raise ValueError(f"{name} must be one of {', '.join(get_args(choices))}")
        if not (self.min_count >= 0 and 0 <= self.min_probability <= 1):
            raise ValueError("min_count must be at least 0, and min_probability from 0 to 1")
        if self.unknown_classes is not None and self.unknown_classes < 1:
            raise ValueError("unknown_classes must be at least 1")
