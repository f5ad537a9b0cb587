import numpy as np
import pytest
from scipy.sparse import csr_array

from ullgram.learn.core import linear


@pytest.mark.parametrize("dense_side", [0, 1000])
@pytest.mark.parametrize("size", [(30, 50), (50, 30)])
def test_components_are_those_of_a_whole_svd(size, dense_side, monkeypatch):
    monkeypatch.setattr(linear, "MOST_DENSE_SIDE", dense_side)
    matrix = np.random.default_rng(0).random(size)
    vectors, values = linear.leading_components(csr_array(matrix), 4)
    whole = np.linalg.svd(matrix)
    assert values == pytest.approx(whole.S[:4])
    assert abs(vectors) == pytest.approx(abs(whole.U[:, :4]), abs=1e-5)


def test_components_stop_at_the_rank():
    assert len(linear.leading_components(np.ones((9, 5)), 3)[1]) == 1


@pytest.mark.parametrize("count", [3, 50])
def test_kmeans_parts_the_distinct_points_and_no_others(count):
    labels = [0] * 20 + [1, 2, 1]
    assert linear.kmeans(np.eye(3)[labels], count, seed=0).tolist() == labels


def test_kmeans_finds_small_clusters_beside_a_crowded_one():
    labels = [0] * 500 + list(range(1, 10))
    points = np.eye(10)[labels] + np.random.default_rng(0).normal(0, 1e-3, (len(labels), 10))
    assert linear.kmeans(points, 10, seed=0).tolist() == labels
