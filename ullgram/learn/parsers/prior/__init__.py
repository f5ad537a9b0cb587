"""The default provisional parser: a fitted prior on links, corrected by the language's own text."""

from dataclasses import dataclass
from pathlib import Path

from ullgram.corpus.arrays import Corpus, Parses
from ullgram.learn.options import Checked, Count, Positive, Share, require_file
from ullgram.learn.parsers.prior.network import SHIPPED, Convention, Prior
from ullgram.learn.parsers.prior.traits import class_views, measure_traits
from ullgram.learn.parsers.valence.em import Training
from ullgram.learn.parsers.valence.linking import parse_with_guide
from ullgram.learn.parsers.valence.posteriors import Choices, Tags
from ullgram.learn.parsers.valence.words import Places, Words
from ullgram.parallel import map_shards
from ullgram.progress import track

# Parsing is most of the time of learning, so by default a large corpus is only sampled.
SAMPLED_SHARE, FEWEST_TOKENS, MOST_TOKENS = 0.1, 700_000, 3_000_000
SHARING = 0.5  # of statistics among similar classes


@dataclass(frozen=True)
class PriorSettings(Checked):
    heads: Convention = "function"
    path: Path | None = None  # another prior than the shipped one
    rounds: Count = 2  # of EM, in which the text corrects the prior
    correction: Share = 0.35  # the weight of what the text teaches, where the prior's is 1
    tokens: Positive | None = None  # to parse, in evenly spread sentences; by default, by size


def prior_parses(
    corpus: Corpus, tags: Tags, settings: PriorSettings = PriorSettings(), seed: int = 0
) -> Parses:
    """Trees from a prior that was fitted to other languages, corrected by EM on the text."""
    prior = Prior.load(require_file(settings.path or SHIPPED, "prior"))

    def guide(sample: Corpus, words: Words, runs: list[Places]) -> list[Choices]:
        traits = measure_traits(sample, words, class_views(corpus, seed))
        weighed = map_shards(prior.weights, runs, traits, settings.heads)
        return list(track(weighed, "Weighing links", len(runs)))

    training = Training(settings.rounds, SHARING, settings.correction)
    usual = min(max(int(SAMPLED_SHARE * len(tags)), FEWEST_TOKENS), MOST_TOKENS)
    return parse_with_guide(corpus, tags, guide, training, settings.tokens or usual)
