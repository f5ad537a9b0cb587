from itertools import cycle, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ullgram.corpus import chunks, text
from ullgram.corpus.chunks import number_chunks, tokenise
from ullgram.corpus.text import corpus_of, split_sentences
from ullgram.corpus.tokeniser import Tokeniser, fold_quotes
from ullgram.parallel import using_workers


def split(prose, abbreviations=()):
    return [sentence.text for sentence in split_sentences(prose, abbreviations)]


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Hale met Mrs. Ames.¦They left.",
        "Hale et al. found it on pp. 3 and 4.¦It was new.",
        "J. R. Hale met John F. Ames.¦They left.",
        "1. Grind the wheat.¦Sift it.",
        "It rained.[12]¦It froze.[a][3]¦It thawed.²¦It dried.",
        "« Où vas-tu ? » dit-il.¦« Loin. »¦Il part.",
        'He said " Go . "¦" No . "¦She stayed ( at home . )¦It rained .',
        "Wer ruft?¦»Ich.«¦»Wer?« fragte er.",
        "Πού είσαι;¦Εδώ είμαι.",
        "It rained; Hale left.",
        "ሰላም ነው፡፡¦ደህና ነኝ፡፡",
        "Ես եկա:¦Նա գնաց:",
        "वह गया|¦वह आया |¦ठीक है।",
        "「 行く 。 」¦犬 が 走る 。",
        "the dog ran.¦the cat hid.",
    ],
)
def test_sentences_end_at_the_marks(marked):
    assert split(marked.replace("¦", " ")) == marked.split("¦")


def test_a_dictionarys_abbreviations_hold():
    prose = "We met Gen. Hale at 5 p.m. Monday. It shut at 6 p.m. The mill stood by the pond."
    assert split(prose, {"Gen.", "p.m."}) == [
        "We met Gen. Hale at 5 p.m. Monday.",
        "It shut at 6 p.m.",
        "The mill stood by the pond.",
    ]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Ali topu attı.", "Ayşe taşı attı.", "Kedi ipi attı."],
        ["개가 밥을 먹다.", "새가 물을 먹다."],
        ["THE DOG SAW A FOX.", "A CAT HID IN A BOX."],
        ["Er kam am 3. Mai an.", "Sie ging am 17. Mai fort.", "Wir sind am 9. Juni da."],
        ["The score was 3.", "He was 12.", "The bus was number 9."],
    ],
)
def test_a_word_that_ends_many_sentences_is_no_abbreviation_but_an_ordinal_is(sentences):
    repeated = list(islice(cycle(sentences), 60))
    assert split(" ".join(repeated)) == repeated
    corpus = corpus_of([" ".join(repeated)])
    assert len(corpus) == 60
    assert ("21." in corpus.tokeniser.abbreviations) == ("Mai" in sentences[0])


PIECES = [*"  \t\u00a0\u3000.,'’\"“—-()[]%$1²é\u00ad\u200b\u200c𝒳", "Mr", "l", "s", "al", "miller"]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=6)
TOKENISER = Tokeniser(frozenset({"Mr.", "l.s."}), frozenset({"'s"}), frozenset({"l'"}))


@given(TEXTS)
def test_many_texts_are_tokenised_as_one_is(texts):
    found = tokenise(texts, TOKENISER)
    for number, each in enumerate(texts):
        span = slice(*found.starts[number : number + 2])
        tokens = [found.words[token] for token in found.tokens[span]]
        assert tokens == TOKENISER.split(each)
        for token, begin, end in zip(tokens, found.begins[span], found.ends[span], strict=True):
            assert "".join(TOKENISER.split(fold_quotes(each[begin:end]))) == token


@given(TEXTS)
@settings(deadline=None)
def test_the_kernel_numbers_chunks_as_a_dictionary_does(texts):
    expected = number_chunks(texts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "KERNEL_CHARACTERS", 0)
        assert list(map(list, number_chunks(texts))) == list(map(list, expected))


def test_blocks_and_workers_change_nothing(monkeypatch):
    prose = "\n".join(f"Dr. Hale saw w{n}. It's {n % 7} m. long! “Is it?”" for n in range(20_000))
    expected = corpus_of([prose, "a b\nc d"])
    monkeypatch.setattr(chunks, "KERNEL_CHARACTERS", 0)
    for workers, characters in ((1, 10**7), (3, 5000)):
        monkeypatch.setattr(text, "BLOCK_CHARACTERS", characters)
        with using_workers(workers):
            found = corpus_of([prose, "a b\nc d"])
        assert found.words == expected.words
        assert np.array_equal(found.tokens, expected.tokens)
        assert np.array_equal(found.starts, expected.starts)
