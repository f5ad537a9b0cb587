"""One contract for every stage, ours and a plugin's."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from ullgram.errors import UllgramError
from ullgram.learn import Settings, find_stage, learn_grammar, stage_names
from ullgram.learn.contract import check_stage
from ullgram.learn.engine import registry

PLUGIN = '''
from dataclasses import dataclass, replace
import numpy as np
from ullgram.learn.parsers.baselines import sequential_parses
from ullgram.learn.published.spanning import parse_by_weights

@dataclass(frozen=True)
class Options:
    classes: int = 2

def by_length(vocabulary, settings: Options):
    """Words by their length."""
    return [len(word) % settings.classes for word in vocabulary.words]

def shuffled(corpus, seed):
    """Random weights."""
    random = np.random.default_rng(seed)
    return parse_by_weights(corpus, (random.random((n + 1, n + 1)) for n in corpus.lengths))

def shared(vectors, rows, others):
    """Shared disjuncts."""
    return (vectors[rows].sign() @ vectors[others].sign().T).toarray()

def unseeded(vocabulary):
    """Differs each time."""
    return np.random.default_rng().integers(0, 9, len(vocabulary.words))

def overshooting(corpus):
    """Links past the end."""
    parses = sequential_parses(corpus)
    return replace(parses, right=parses.right + 1)

def circular(parses):
    """Wants its own product."""
'''
ENTRY_POINTS = """
[ullgram.clusterers]
by-length = toy_plugin:by_length
unseeded = toy_plugin:unseeded
absent = no_such_module:absent
discrim = toy_plugin:by_length
[ullgram.parsers]
shuffled = toy_plugin:shuffled
overshooting = toy_plugin:overshooting
circular = toy_plugin:circular
[ullgram.measures]
shared = toy_plugin:shared
"""


@pytest.fixture
def installed(tmp_path, monkeypatch):
    (tmp_path / "toy_plugin.py").write_text(PLUGIN)
    record = tmp_path / "toy_plugin-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: toy-plugin\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(tmp_path)
    registry._entry_points.cache_clear()
    yield
    registry._entry_points.cache_clear()
    find_stage.cache_clear()


@pytest.mark.parametrize("name", stage_names())
def test_every_stage_keeps_the_contract(name, tmp_path):
    content = {"file": "dog\tN\nthe\tD\ncat\tN\n", "weights": "the dog 1\na cat 2\n"}.get(name)
    if content:
        (tmp_path / name).write_text(content)
    check_stage(name, {"path": tmp_path / name} if content else {})


@pytest.mark.parametrize("name", ["by-length", "shuffled", "shared"])
def test_a_plugin_keeps_it_too(installed, name):
    check_stage(name)


def test_plugins_mix_with_our_stages_and_replace_none(installed, corpus):
    changes = {"parser": "shuffled", "clusterer": "by-length", "by-length.classes": "3"}
    grammar = learn_grammar(corpus, Settings("ull-ale", changes))
    assert len(grammar.word_classes) == 3
    assert grammar.about["by-length"] == "classes=3"
    by_plugin = {"clusterer": "linkage", "linkage.measure": "shared", "linkage.classes": 4}
    assert len(learn_grammar(corpus, Settings("ull-ale", by_plugin)).word_classes) == 4
    assert not find_stage("discrim").is_plugin


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("unseeded", "same result for the same seed"),
        ("overshooting", "must return Parses"),
        ("circular", "asks for 'parses'"),
        ("absent", "does not load"),
    ],
)
def test_a_faulty_plugin_is_told_why(installed, name, message):
    with pytest.raises(UllgramError, match=message):
        check_stage(name)


def test_the_example_pools_word_pieces_and_loads_without_its_model():
    example = Path(__file__).parents[2] / "examples" / "masked-lm" / "ullgram_masked_lm.py"
    attention = np.arange(16.0).reshape(4, 4)
    weights = runpy.run_path(str(example))["word_weights"](attention, [None, 0, 0, 1], 3)
    assert weights[1, 2] == (7 + 11) / 2 + 13 + 14
    assert np.all(weights[[0, 3]] == -np.inf)
