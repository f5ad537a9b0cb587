"""Whole experiments, where the learner meets the compiler and the evaluator.

Sweeps are in `ullgram.experiment.sweep`, so that learning alone does not load the evaluator.
"""

from ullgram.experiment.dictionary import Learned, learn_dictionary

__all__ = ["Learned", "learn_dictionary"]
