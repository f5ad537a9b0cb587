"""Whole experiments, where the learner meets the compiler and the evaluator."""

from ullgram.experiment.dictionary import Learned, learn_dictionary

__all__ = ["Learned", "learn_dictionary"]
