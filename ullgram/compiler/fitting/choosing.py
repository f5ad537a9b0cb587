"""Chooses the halves, link lengths and roles of classes that a dictionary keeps.

Each has a *gate* that scales the weight of the linkages that use it. The aim is much weight near
the built-in parser's trees and little in all. So a gate closes while its thing is used much less in
the one than in the other, and is dropped when nearly shut. What sentences need is never dropped,
since it is used as much in both.
"""

import numpy as np

from ullgram.compiler.fitting.trial import BANDS, LONGEST_SAMPLE, Costs, Trial
from ullgram.compiler.fitting.usage import ANY, WANTED
from ullgram.parser.automata import NONE
from ullgram.progress import track

STEPS = 24
STEP_TOKENS = 4000
# Until the gates close, long sentences have too many linkages, so the first steps take short ones.
FIRST_LENGTH, LENGTH_GROWTH = 8, 2
RATE = 2.0
DOUBT = 2.0  # added to both counts, so that what is rare moves its gate slowly
SHUT, SHUT_AT_LAST = 2.5, 1.0  # the cost of a gate at which its thing is dropped
MANY_TOKENS = 50_000  # in a larger sample, a half that was seen once is dropped
HARMLESS = 100.0  # linkages in a sentence, well under link-parser's limit


def choose(trial: Trial, closing_count: int, worth: float) -> Costs:
    """0 for what is kept: what the wanted linkages use `worth` times as much as all of them do."""
    halves = trial.halves
    is_free = np.zeros(len(halves.head_sides), bool)  # links to the wall may be of any length
    is_free[halves.links[(halves.roles == 0) & (halves.links != NONE)]] = True
    is_seen = halves.counts > (len(trial.entries) >= MANY_TOKENS)
    gates = Costs(
        np.where(is_seen, 0, np.inf),
        np.zeros((len(is_free), BANDS.max() + 1)),
        np.zeros(closing_count),
    )
    tables = gates.halves, gates.lengths, gates.closings
    for step in track(range(STEPS), "Fitting the dictionary"):
        longest = min(FIRST_LENGTH + LENGTH_GROWTH * step, LONGEST_SAMPLE)
        for costs, counts in zip(
            tables, trial.usage(gates, STEP_TOKENS, longest, HARMLESS), strict=False
        ):
            excess = np.log((worth * counts[ANY] + DOUBT) / (counts[WANTED] + DOUBT))
            costs[:] = np.maximum(0, costs + RATE * excess)
        gates.lengths[is_free] = 0
        gates.lengths[:] = np.maximum.accumulate(gates.lengths, axis=1)
        for costs in tables:
            costs[costs > SHUT] = np.inf
    return Costs(*(np.where(costs > SHUT_AT_LAST, np.inf, 0) for costs in tables))
