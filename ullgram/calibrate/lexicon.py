"""A dictionary as generation needs it: sets of left and right halves, never multiplied out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ullgram.errors import UllgramError

LEFT, RIGHT = 0, 1

Half = tuple[int, ...]  # a disjunct's connectors on one side, the farthest reaching first
Halves = dict[Half, float]  # with the cost of each


def too_large(reason: str) -> UllgramError:
    return UllgramError(f"the dictionary is too large to count its sentences: {reason}")


class Block(NamedTuple):
    """Disjuncts of one word class: any of `halves[LEFT]` with any of `halves[RIGHT]`."""

    word_class: int
    halves: tuple[Halves, Halves]


@dataclass(frozen=True, eq=False)
class Lexicon:
    word_classes: Sequence[Mapping[str, float]]  # the cost of each word
    blocks: Sequence[Block]
    walls: tuple[Halves | None, Halves | None]  # the inward halves of each, if it is defined
    mates: Sequence[Sequence[int]]  # for each connector, those that it can link to
    multi: frozenset[int] = frozenset()
    # Set where link-parser refuses some of the linkages above, in sentences longer than this.
    exact_up_to: int | None = None

    def rests(self, half: Half) -> Iterator[Half]:
        """What may be left to link once the outermost connector has made a link."""
        yield half[1:]
        if half[0] in self.multi:
            yield half

    def may_have_cycles(self) -> bool:
        """False if links point away from the wall so that no word can receive two of them."""
        left_wall, right_wall = self.walls
        if left_wall is None or right_wall is not None:
            return True
        beside: defaultdict[int, set[int]] = defaultdict(set)
        for block in self.blocks:
            held = [{connector for half in side for connector in half} for side in block.halves]
            for side in LEFT, RIGHT:
                for connector in held[side]:
                    beside[connector] |= held[1 - side]
                for half in block.halves[side]:
                    for place, connector in enumerate(half):
                        beside[connector].update(half[:place], half[place + 1 :])
        sending = {connector for half in left_wall for connector in half}
        receiving: set[int] = set()
        pending = list(sending)
        while pending:
            for mate in set(self.mates[pending.pop()]) - receiving:
                receiving.add(mate)
                pending += beside[mate] - sending
                sending |= beside[mate]
        return not receiving.isdisjoint(sending | self.multi)
