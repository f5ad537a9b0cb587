"""A grammar as a probability model: of sentences, of minimal pairs and of corpora."""

from ullgram.judging.judge import Judge, Judgement
from ullgram.judging.pairs import PairScores, judge_pairs, read_pairs
from ullgram.judging.perplexity import JudgedCorpora, Ranking, judge_corpora, rank_by_perplexity

__all__ = [
    "Judge",
    "JudgedCorpora",
    "Judgement",
    "PairScores",
    "Ranking",
    "judge_corpora",
    "judge_pairs",
    "rank_by_perplexity",
    "read_pairs",
]
