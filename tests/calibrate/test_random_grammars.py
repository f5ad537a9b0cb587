from dataclasses import replace

import pytest

from ullgram.calibrate import (
    RANDOM_PRESETS,
    RandomSettings,
    generate_sentences,
    measure_ambiguity,
    random_grammar,
)
from ullgram.errors import UllgramError
from ullgram.grammar import format_grammar, read_grammar
from ullgram.linkparser import ParseSettings, parse_sentences


def written(folder, settings, seed):
    path = folder / f"random-{seed}.ulg"
    path.write_text(format_grammar(random_grammar(settings, seed)))
    return path


@pytest.mark.parametrize("preset", RANDOM_PRESETS)
def test_link_parser_accepts_the_sentences_of_every_preset(tmp_path, stock_errors, preset):
    path = written(tmp_path, RANDOM_PRESETS[preset], 1)
    sentences = list(generate_sentences(path, range(1, 9), 10))
    assert len(sentences) >= 20
    assert stock_errors(path, sentences) == 0


def test_a_seed_fixes_the_grammar():
    settings = RANDOM_PRESETS["senses"]
    first, again, other = (random_grammar(settings, seed) for seed in (3, 3, 4))
    assert first == again
    assert first.word_classes != other.word_classes


@pytest.mark.parametrize("seed", range(3))
def test_the_parser_uses_every_disjunct_and_finds_one_linkage(tmp_path, seed):
    path = written(tmp_path, replace(RANDOM_PRESETS["unambiguous"], num_synonyms=1), seed)
    used = set()
    for result in parse_sentences(path, set(generate_sentences(path, count=400)), ParseSettings()):
        assert result.count == 1
        for place, word in enumerate(result.sentence.tokens, 1):
            links = sorted(result.sentence.links, key=lambda link: link.right - link.left)
            left = tuple(link.label + "-" for link in links if link.right == place)
            right = tuple(link.label + "+" for link in links if link.left == place)
            used.add((word, left, right))
    listed = {
        (
            word,
            *(
                tuple(c.name + side for c in each.connectors if c.direction == side)
                for side in "-+"
            ),
        )
        for word_class in read_grammar(path).word_classes
        for word in word_class.words
        for each in word_class.rules[0].factors[0]
    }
    assert used == listed


def test_the_presets_run_from_unambiguous_to_mixed():
    plain, mixed = (
        measure_ambiguity(random_grammar(RANDOM_PRESETS[name]), range(1, 7))
        for name in ("unambiguous", "mixed")
    )
    assert plain == (0, 0, 1)
    assert mixed.words > 0.1
    assert mixed.sentences > 0.5
    assert mixed.readings > 2


@pytest.mark.parametrize(
    "change", [{"num_classes": 0}, {"sense_frac": 1.5}, {"class_exp": 99.0}, {"num_to_wall": 11}]
)
def test_impossible_settings_are_named(change):
    with pytest.raises(UllgramError, match=next(iter(change))):
        RandomSettings(**change)
