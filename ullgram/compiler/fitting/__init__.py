"""Fits a grammar with loops and length costs to link-parser, which can bear neither.

Past 1,000 linkages link-parser samples, ignoring cost; with none, it leaves words unlinked, slowly.
So the dictionary keeps what the built-in parser's trees for sample sentences need, and little more:
`cutting` simplifies the trees, `roles` and `halves` make coarse rules of them, `choosing` drops
the rules that add more linkages than they are worth, and `costing` and `rewriting` put the rest in
the plan.
"""

from collections.abc import Sequence

import numpy as np

from ullgram.compiler.fitting.choosing import choose
from ullgram.compiler.fitting.costing import costs_of_halves
from ullgram.compiler.fitting.cutting import cut_at_marks
from ullgram.compiler.fitting.halves import Halves
from ullgram.compiler.fitting.rewriting import likely_senses, rewrite
from ullgram.compiler.fitting.roles import Closings, Numbers, roles_of
from ullgram.compiler.fitting.trial import Options, Trial
from ullgram.corpus.arrays import concatenated_ranges, offsets_of
from ullgram.corpus.chunks import Tokens
from ullgram.corpus.tokeniser import is_punctuation
from ullgram.lexicon.lookup import WALL_ENTRY, make_lookup
from ullgram.lexicon.plan import Plan
from ullgram.lexicon.settings import CompileSettings
from ullgram.limits import MAX_SENTENCE_TOKENS
from ullgram.parser.automata import NONE
from ullgram.parser.builtin import BuiltinParser, given_tokens, look_up
from ullgram.parser.grid import as_costs
from ullgram.parser.model import Model
from ullgram.parser.results import ParseSettings
from ullgram.parser.search import Sentences
from ullgram.parser.tree_chart import NO_LEANINGS, cheapest_trees

HELD_OUT = 300  # samples, at most a tenth, on which the fit can be measured
RARE_COUNT = 2  # rarer words are taken for unknown, since other text has many that are
FEW_TOKENS = 500  # but not in a smaller sample, which needs each of its words
BARE_EVERY = 4  # one sample in so many loses its final stop, which users often leave out


def fit(plan: Plan, samples: Sequence[str], settings: CompileSettings) -> bool:
    """Replace the plan's rules, link types and senses; unless its linkages are not all trees."""
    model = Model.of_plan(plan)
    texts = [text for text in map(str.split, samples) if 0 < len(text) <= MAX_SENTENCE_TOKENS]
    if not (texts and model.tree_tables):
        return False
    fitted = len(texts) - min(HELD_OUT, len(texts) // 10)
    held_out = BuiltinParser(model, ParseSettings()).parse_all(texts[fitted:])
    plan.summary.held_out = [result.sentence for result in held_out]
    for text in texts[BARE_EVERY - 1 : fitted : BARE_EVERY]:
        while len(text) > 1 and is_punctuation(text[-1]):
            text.pop()

    grid, costs, _ = model.tree_tables
    tokens = given_tokens(texts[:fitted])
    entries = np.insert(_entries(tokens, plan, model), tokens.starts[:-1], WALL_ENTRY)
    sentences = Sentences.of(model.senses, entries, tokens.starts + np.arange(fitted + 1))
    sentences = sentences.with_costs(as_costs(sentences.words.costs))
    found = cheapest_trees(grid, costs, sentences, NO_LEANINGS)
    if not found.offsets.any():
        return False
    is_mark = np.array(list(map(is_punctuation, tokens.words)))[tokens.tokens]
    closings = Closings.of(grid, plan.lexicon)
    found = cut_at_marks(
        found, sentences.starts, np.insert(is_mark, tokens.starts[:-1], False), closings
    )

    roles = roles_of(found, closings.places, settings.roles)
    halves = Halves.of(roles[found.closings], found.offsets, closings.role_of_cuts(roles))
    counts = np.bincount(found.closings, minlength=len(roles))
    options = _options(plan, np.unique(entries), closings, roles, counts)
    trial = Trial(
        halves, options, sentences.starts, entries, found.offsets, np.random.default_rng(0)
    )
    kept = choose(trial, len(roles), settings.worth)
    rewrite(plan, closings, roles, counts, halves, kept.limits, costs_of_halves(trial, kept, roles))
    return True


def _entries(tokens: Tokens, plan: Plan, model: Model) -> Numbers:
    counts = plan.vocabulary.counts if len(tokens.tokens) >= FEW_TOKENS else {}
    guesses = [
        model.lookup.guessed(word) if 0 < counts.get(word, 0) <= RARE_COUNT else NONE
        for word in tokens.words
    ]
    guessed, known = np.array(guesses)[tokens.tokens], look_up(tokens, model.lookup).by_token
    has_senses = np.append(np.diff(model.senses.edges) > 0, False)
    # Not every time, so that what the word's own class needs is seen too.
    return np.where(has_senses[guessed] & (np.arange(len(known)) % 3 > 0), guessed, known)


def _options(
    plan: Plan, entries: Numbers, closings: Closings, roles: Numbers, counts: Numbers
) -> Options:
    """The closings of each entry's likely senses, commonest first."""
    senses, likely = make_lookup(plan)[1], likely_senses(plan)
    numbers = {category.name: number for number, category in enumerate(plan.lexicon.categories)}
    pairs = [
        (entry, numbers[name], cost)
        for entry in entries.tolist()
        for name, cost in likely(senses[entry])
    ]
    owners, classes, costs = map(np.array, zip(*pairs, strict=True))
    edges = offsets_of(np.bincount(closings.classes))
    sizes = np.diff(edges)[classes]
    taken = np.argsort(closings.classes, kind="stable")[concatenated_ranges(edges[classes], sizes)]
    owners, costs = np.repeat(owners, sizes), np.repeat(costs, sizes)
    order = np.lexsort((-counts[taken], owners))
    order = order[roles[taken[order]] != NONE]
    return Options(owners[order], roles[taken[order]], taken[order], costs[order])
