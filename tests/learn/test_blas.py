"""The number of cores that BLAS may use changes no result."""

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from ullgram.learn import learn_grammar
from ullgram.learn.core.linear import leading_components
from ullgram.learn.parsers.valence import linking


def test_components_are_the_same_to_the_bit():
    matrix = np.random.default_rng(0).random((600, 900))

    def components(threads):
        with threadpool_limits(threads):
            return leading_components(matrix, 20)[0].tobytes()

    assert components(1) == components(2)


def test_a_stage_gets_one_thread(english, monkeypatch):
    seen, train = set(), linking.train

    def watched(*arguments):
        seen.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
        return train(*arguments)

    monkeypatch.setattr(linking, "train", watched)
    with threadpool_limits(2):
        learn_grammar(english)
    assert seen == {1}
