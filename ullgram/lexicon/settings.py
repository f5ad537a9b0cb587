"""What a user can choose about a compilation."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ullgram.settings import Amount, Checked, Positive, Range, Share

Format = Literal["text", "sqlite"]
Costs = Literal["probability", "mi", "none"]
Unknown = Literal["ranked", "every-class", "none"]


@dataclass(frozen=True)
class CompileSettings(Checked):
    format: Format = "text"
    costs: Costs = "probability"  # -ln P, the report's -MI in bits, or none
    min_count: Amount = 0.0  # drop the alternatives that were seen less often
    min_probability: Share = 0.0  # or that have a smaller share of their factor
    all_senses: bool = False  # lose no sense's links, even if most link types then become one
    merge_links: bool = True  # merge derived link types that behave alike
    unknown: Unknown = "ranked"  # "every-class" is the report's way
    unknown_classes: Positive | None = None  # the most that a ranked unknown word may take
    roles: Annotated[int, Range(5, 500)] = 40  # kinds of dependent in a fitted dictionary
    worth: Share = 0.75  # higher drops more of a fitted grammar: fewer linkages, more null links
