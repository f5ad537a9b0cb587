"""The word-by-disjunct matrix: counting, trimming, its file, its summary and its measures."""

import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

from ullgram.corpus.parse_arrays import sentences_of
from ullgram.corpus.ull import WALL_WORD
from ullgram.errors import InputError, UllgramError
from ullgram.learn import Run, Settings, Source, load_sections, save_sections
from ullgram.learn.core import linear
from ullgram.learn.published import trimming
from ullgram.learn.published.counting import SectionSettings, count_sections, cross_sections
from ullgram.learn.published.similarity import Measure, Similarities, read_groups
from ullgram.learn.published.summary import principal_components, summarise
from ullgram.learn.published.trimming import TrimSettings, trim_sections, trimmed

PETS = {
    "the": {"cat+": 9, "dog+": 6},
    "cat": {"the- ran+": 9},
    "dog": {"the- ran+": 6},
    "ran": {"cat-": 9, "dog-": 6},
}


@pytest.fixture(scope="module")
def run(corpus):
    return Run(Source(corpus), Settings(changes={"parser": "mpg"}))


@pytest.mark.parametrize("ends", [True, False])
def test_sections_against_counting_by_hand(run, entries_of, ends):
    expected = {}
    for sentence in sentences_of(run.get("parses")):
        words = [WALL_WORD, *sentence.tokens]
        links = [link[:2] for link in sentence.links]
        links = [(a, b) for a, b in links if ends or (a and words[b] != ".")]
        for point, word in enumerate(words):
            others = sorted(sum(link) - point for link in links if point in link)
            if disjunct := " ".join(words[other] + "-+"[other > point] for other in others):
                expected.setdefault(word, Counter())[disjunct] += 1
    assert entries_of(count_sections(run.get("parses"), SectionSettings(ends, ends))) == expected


@pytest.mark.parametrize(
    ("thresholds", "left"),
    [((6, 0, 0), 5), ((5, 0, 0), 6), ((0, 9, 0), 2), ((0, 0, 6), 3), ((0, 6, 5), 4)],
)
def test_thresholds_are_strict_and_on_untrimmed_totals(sections_of, thresholds, left):
    settings = TrimSettings("full", *thresholds, linkable=False)
    assert trim_sections(sections_of(PETS), settings).counts.nnz == left


def test_unlinkable_connectors_go_to_a_fixed_point(sections_of, entries_of):
    chain = {"a": {"b+": 1}, "b": {"a- c+": 1}, "c": {"b- gone+": 1}, "unnamed": {"cat+": 1}}
    assert entries_of(trimmed(sections_of(PETS | chain), "full")) == PETS
    with pytest.raises(UllgramError, match="at 500, 10 and 10"):
        trimmed(sections_of(PETS), "micro")


@pytest.mark.parametrize(("least_words", "sections"), [(3, 3), (4, 6), (5, 8)])
def test_auto_trims_as_much_as_leaves_enough_words(sections_of, monkeypatch, least_words, sections):
    monkeypatch.setattr(trimming, "LEAST_WORDS", least_words)
    rare = {"a": {"b+": 1}, "b": {"a-": 1}}
    assert trimmed(sections_of(PETS | rare), "auto").counts.nnz == sections


@pytest.mark.parametrize(("whole_up_to", "sections"), [(7, 6), (8, 8)])
def test_auto_spares_a_small_matrix(sections_of, monkeypatch, whole_up_to, sections):
    monkeypatch.setattr(trimming, "LEAST_WORDS", 4)
    matrix = sections_of(PETS | {"a": {"b+": 1}, "b": {"a-": 1}})
    settings = TrimSettings("auto", whole_up_to=whole_up_to)
    assert trim_sections(matrix, settings).counts.nnz == sections


def test_cross_sections(sections_of):
    sections = sections_of(PETS)
    crossed = cross_sections(sections).toarray()
    assert crossed.sum() == 60  # a count for each connector
    assert crossed[1][crossed[1] > 0].tolist() == [9, 9]  # cat, in `the: v+` and `ran: v-`
    assert np.array_equal(crossed[1] > 0, crossed[2] > 0)
    assert not (crossed[0] * crossed[3]).any()


def test_summary():
    report = summarise(csr_array([[2.0, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]]))
    assert (report.rows, report.columns, report.sections, report.observations) == (2, 3, 3, 4)
    assert (report.sparsity, report.entropy, report.mi) == (1, 1.5, 1)
    assert (report.left_entropy, report.right_entropy) == (1.5, 1)


def test_version_1_files_still_open(entries_of):
    assert entries_of(load_sections(Path(__file__).with_name("version-1.ulm"))) == PETS


def test_a_file_is_read_back_and_any_damage_is_refused(sections_of, entries_of, tmp_path):
    path, sections = tmp_path / "pets.ulm", sections_of(PETS)
    save_sections(sections, path)
    good = path.read_bytes()
    for place in range(0, len(good), 11):
        path.write_bytes(good[:place] + bytes([good[place] ^ 0x55]) + good[place + 1 :])
        try:
            assert entries_of(load_sections(path)) == PETS  # the byte was of no account
        except InputError as error:
            assert error.path == str(path)
    save_sections(replace(sections, connectors=sections.connectors + 100), path)
    with pytest.raises(InputError, match="do not fit"):
        load_sections(path)


def test_a_pickle_in_a_file_is_never_loaded(tmp_path):
    with zipfile.ZipFile(tmp_path / "bad.ulm", "w") as archive:
        header = '{"format": "word-by-disjunct counts", "version": 1, "value": {"array": "a"}}'
        archive.writestr("header.json", header)
        with archive.open("a", "w") as member:
            np.save(member, np.array([print], object))
    with pytest.raises(InputError, match="allow_pickle"):
        load_sections(tmp_path / "bad.ulm")


def by_formula(name, counts, one, other, power=1, total_power=1):
    x, y, totals = counts[one], counts[other], counts.sum(axis=0)
    p, q = x / x.sum(), y / y.sum()
    cosine = x @ y / np.sqrt(x @ x * (y @ y))
    joint = x @ y / (totals @ totals)
    xs, ys, ts = x**power, y**power, totals**total_power
    mi = np.log2(xs @ ys * (ts @ ts) / (xs @ ts * (ys @ ts)))
    return {
        "mi": mi,
        "joint": np.log2(joint / (x.sum() * y.sum() / counts.sum() ** 2)),
        "vi": -np.log2(joint) - mi,
        "nvi": mi / -np.log2(joint) if joint else -np.inf,
        "cosine": cosine,
        "log-cosine": np.log2(cosine),
        "overlap": np.sum(x * y > 0) / np.sum(x + y > 0),
        "conditional-jaccard": np.minimum(p, q).sum() / np.maximum(p, q).sum(),
        "probability-jaccard": sum(
            1 / np.maximum(x / x[d], y / y[d]).sum() for d in np.flatnonzero(x * y)
        ),
    }[name]


@pytest.mark.parametrize(
    ("name", "powers"),
    [("mi", (0.5, 2))]
    + [(name, ()) for name in ("mi", "joint", "vi", "nvi", "cosine", "log-cosine", "overlap")]
    + [("conditional-jaccard", ()), ("probability-jaccard", ())],
)
def test_measures_against_their_formulas(name, powers):
    random = np.random.default_rng(1)
    counts = random.integers(1, 9, (8, 14)) * (random.random((8, 14)) < 0.4) * 1.0
    counts = np.block([[counts, np.zeros((8, 1))], [np.zeros(14), 3]])  # a word apart from all
    rows, options = np.arange(9), dict(zip(("word_power", "total_power"), powers, strict=False))
    with np.errstate(divide="ignore"):
        expected = [[by_formula(name, counts, a, b, *powers) for b in rows] for a in rows]
    assert Measure(name, options)(csr_array(counts), rows, rows) == pytest.approx(
        np.array(expected)
    )


def test_the_diary_s_sink_and_him():
    """A matrix with the diary's sums for these two words gives its MI and cosine."""
    rest = np.sqrt(1161813 - 151**2)
    second = (41576753 - 151 * 1135) / rest
    third = np.sqrt(6842054908 - 1135**2 - second**2)
    counts = csr_array([[9, 0, 0], [151, rest, 0], [975, second - rest, third]])
    pair = np.array([0]), np.array([1])
    assert Measure("mi")(counts, *pair).item() == pytest.approx(4.452, abs=1e-3)
    assert Measure("cosine")(counts, *pair).item() == pytest.approx(0.1401, abs=1e-4)


def test_neighbours_top_pairs_and_separation(sections_of):
    entries = {"a": {"x+": 4, "y+": 1}, "b": {"x+": 4, "y+": 1}, "c": {"y+": 3, "z+": 4}}
    words = Similarities(sections_of(entries | {"d": {"z+": 1}}))
    assert [word for word, _ in words.neighbours("a", Measure("vi"))] == ["b", "c"]
    assert words.top_pairs(Measure("overlap"), 2) == [("a", "b", 1), ("c", "d", 0.5)]
    result = words.separation({"1": ["a", "b", "absent"], "2": ["c", "d"]}, Measure("overlap"))
    assert (result.within.pairs, result.within.mean, result.between.pairs) == (2, -0.5, 2)
    assert result.separation == pytest.approx((np.log2(3) - 0.5) / 0.5)


def test_word_groups(tmp_path):
    path = tmp_path / "groups"
    path.write_text("# mine\npronoun: he, she,it\n\nmarks\t, ; 1,5\n")
    assert read_groups(path) == {"pronoun": ["he", "she", "it"], "marks": [",", ";", "1,5"]}
    path.write_text("pronoun: he she\nthe a\n")
    with pytest.raises(InputError, match=":2: expected a group"):
        read_groups(path)


@pytest.mark.parametrize("most_dense", [0, 2000])
@pytest.mark.parametrize("of", ["frequency", "cosine"])
def test_principal_components_against_dense_algebra(run, of, most_dense, monkeypatch):
    monkeypatch.setattr(linear, "MOST_DENSE_SIDE", most_dense)
    counts = run.get("sections").counts
    dense = counts.toarray()
    dense /= dense.sum() if of == "frequency" else np.linalg.norm(dense, axis=1, keepdims=True)
    expected_values, expected_vectors = np.linalg.eigh(dense @ dense.T)
    values, vectors = principal_components(counts, of, 2)
    assert values == pytest.approx(expected_values[:-3:-1])
    assert abs(vectors) == pytest.approx(abs(expected_vectors[:, :-3:-1]), abs=1e-6)
