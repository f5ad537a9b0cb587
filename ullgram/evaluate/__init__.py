"""Scoring dictionaries and parses link by link, and comparing them."""

from ullgram.evaluate.comparison import Comparison, compare_corpora, compare_dictionaries
from ullgram.evaluate.corpora import EvaluationCorpus, load_corpus
from ullgram.evaluate.diff import Diff, diff_dictionaries
from ullgram.evaluate.evaluation import (
    Evaluation,
    evaluate_dictionary,
    evaluation_tables,
    format_evaluation,
    score_parses,
)
from ullgram.evaluate.scores import CorpusScore
from ullgram.evaluate.settings import ScoreSettings
from ullgram.evaluate.statistics import Counts

__all__ = [
    "Comparison",
    "CorpusScore",
    "Counts",
    "Diff",
    "Evaluation",
    "EvaluationCorpus",
    "ScoreSettings",
    "compare_corpora",
    "compare_dictionaries",
    "diff_dictionaries",
    "evaluate_dictionary",
    "evaluation_tables",
    "format_evaluation",
    "load_corpus",
    "score_parses",
]
