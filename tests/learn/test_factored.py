"""The default builder, on trees whose grammar is known."""

import random
from dataclasses import replace

import numpy as np
import pytest

import ullgram
from ullgram.corpus.parse_arrays import parses_of
from ullgram.corpus.sentence import Link, sentence_of_tokens
from ullgram.learn.builders.factored import FactoredSettings, factored_grammar
from ullgram.learn.builders.factored.trees import Trees

CLASSES = [["the"], ["old", "big"], ["dog", "cat", "fox"], ["saw", "bit"], ["near"]]
CLASS_OF = {word: number for number, words in enumerate(CLASSES) for word in words}


def tree(rng, adjectives=2):
    """the A* N V the A* N [near the A* N]; `near` always hangs on the verb."""
    tokens, links = [], []

    def phrase():
        first = len(tokens) + 1
        tokens.extend(["the", *rng.choices(CLASSES[1], k=rng.randint(0, adjectives))])
        tokens.append(rng.choice(CLASSES[2]))
        links.extend((word, len(tokens)) for word in range(first, len(tokens)))
        return len(tokens)

    verb = phrase() + 1
    tokens.append(rng.choice(CLASSES[3]))
    links.extend([(0, verb), (verb - 1, verb), (verb, phrase())])
    if rng.random() < 0.5:
        tokens.append("near")
        links.extend([(verb, len(tokens)), (len(tokens), phrase())])
    return replace(sentence_of_tokens(tokens), links=tuple(Link(*each) for each in sorted(links)))


@pytest.fixture(scope="module")
def given():
    rng = random.Random(0)
    parses = parses_of(tree(rng) for _ in range(300))
    classes = np.array([CLASS_OF[word] for word in parses.corpus.words], np.uint16)
    return parses, classes[parses.corpus.tokens]


@pytest.mark.parametrize("training", [0, 5000])
def test_it_finds_the_trees_of_longer_sentences_than_it_saw(given, training):
    grammar = factored_grammar(*given, FactoredSettings(training=training))
    rng = random.Random(1)
    unseen = [tree(rng, adjectives=6) for _ in range(30)]
    results = ullgram.parse_sentences(grammar, [sentence.text for sentence in unseen])
    for sentence, result in zip(unseen, results, strict=True):
        assert [link[:2] for link in result.sentence.links] == [x[:2] for x in sentence.links]


def test_any_words_in_any_order_have_a_linkage(given):
    rng = random.Random(2)
    texts = [rng.choices([*CLASS_OF, "wombat"], k=rng.randint(1, 60)) for _ in range(40)]
    assert all(each.accepted for each in ullgram.parse_sentences(factored_grammar(*given), texts))


def test_samples_keep_the_classes_of_real_sentences_but_not_their_words(given):
    corpus = given[0].corpus
    real = {tuple(corpus.sentence(number)) for number in range(len(corpus))}
    samples = [tuple(sample.split()) for sample in factored_grammar(*given).samples]

    def patterns(sentences):
        return {tuple(map(CLASS_OF.get, sentence)) for sentence in sentences}

    assert patterns(samples) == patterns(real)
    assert np.mean([sample in real for sample in samples]) < 0.5


def test_a_cycle_is_opened_and_what_no_link_reaches_hangs_on_the_wall():
    links = Link(0, 2), Link(1, 2), Link(1, 3), Link(2, 3)
    parses = parses_of([replace(sentence_of_tokens(list("abcd")), links=links)])
    assert Trees.of(parses, np.zeros(4, np.uint16)).heads.tolist() == [0, 2, 0, 1, 0]
