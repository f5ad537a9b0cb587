"""Raw text reaches the right entries in the real library, and in one way only."""

import random
import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ullgram.compiler import look_up, read_dictionary
from ullgram.corpus.text import read_corpus, split_sentences
from ullgram.corpus.tokeniser import Tokeniser, fold_quotes, visible
from ullgram.dictionary.installed import is_library_5_12_0
from ullgram.files import read_text
from ullgram.grammar import format_grammar, parse_grammar
from ullgram.linkparser import Parser

pytestmark = pytest.mark.library

FORMATS = ["text", "sqlite"]
TOKENISER = Tokeniser(
    frozenset({"Mr.", "e.g.", "St."}), frozenset({"'s", "'d", "'ve"}), frozenset({"l'"})
)
SPLITS = {
    "“Mr. White,” he said.": '" Mr. White , " he said .',
    "the man’s dog 's (p": "the man 's dog 's ( p",
    "I'd've paid $1,000.50!": "I 'd 've paid $ 1,000.50 !",
    "L’eau... E.g. x.com/a?": "L' eau ... E.g. x.com/a ?",
    "Mr... well--no—don't": "Mr ... well -- no — don't",
    "a--b--c--d--e--f--g ¿qué? ‽": "a -- b -- c -- d -- e -- f -- g ¿ qué ? ‽",
    "me\u00adal.\u200f \u200c ne\u200cxt": "meal . ne\u200cxt",
    "sold.[5][6] Mr.[a] ice.² x[1] it[s]": "sold . [ 5 ] [ 6 ] Mr. [ a ] ice . ² x [ 1 ] it[s ]",
    "¿Mr.‽ Ωμέγα; «да», 「本」。 5€ it's।": '¿ Mr. ‽ Ωμέγα ; " да " , 「 本 」 。 5 € it \'s ।',
    "so********* it\u200bis": "so * * * * * * * * * it is",
    f"(10{'.' * 99}7, a{'*' * 30}b": f"( 10 {'.' * 99} 7 , a {'*' * 30} b",
}
AWKWARD = r"""x.com /a/ / user_id 50% a";b a":b #define #include LEFT-WALL RIGHT-WALL .a a._x _
    _a_ % " <noun> <w> UNLIMITED-CONNECTORS LENGTH-LIMIT-2 and or ( [x] a\_b \* ; : it's n't U.S.
    .. ... ping-pong a= 1.5 ß İ ǅ 😀 <SPELLING-1> <dictionary-locale> x.""".split()  # noqa: SIM905


def chain(words, tokeniser):
    """Any sentence has exactly one linkage, so a second can only come from the tokens."""
    shapes = ["mark", "number", "capital", "hyphen", "ending s", "any"]
    rules = "".join(f"unknown {shape} in w\n" for shape in shapes)
    grammar = parse_grammar(f"ulg 1\n{rules}class w\nrule A-\n()\nand A+\n()\nlink A max 1")
    grammar.word_classes[0].words, grammar.tokeniser = words, tokeniser
    return grammar


def assert_split_alike(results, tokeniser):
    for result in results:
        tokens = [fold_quotes(visible(token)) for token in result.sentence.tokens]
        assert (tokens, result.count) == (tokeniser.split(result.text), 1), result.text


@pytest.mark.parametrize(("text", "tokens"), SPLITS.items())
def test_the_tokeniser(text, tokens):
    assert TOKENISER.split(text) == tokens.split()


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_the_library_splits_as_the_tokeniser_does(build, parse, monkeypatch, locale):
    monkeypatch.setenv("LC_ALL", locale)
    bits = [*"'’\".,-()!$_—…%1é[]¿", "É", "Mr", "Mr.", "s", "'s", "l'", "The", "the", "...", "--"]
    draw = random.Random(0)
    junk = [f"a {''.join(draw.choices(bits, k=draw.randint(1, 7)))} a" for _ in range(1500)]
    words = {"the": 9, "The": 1, "Mr.": 1, "é": 1, "'s": 1, '"': 1, ".": 1, "...": 1, "s": 1}
    assert_split_alike(parse(build(chain(words, TOKENISER)), *SPLITS, *junk), TOKENISER)


def test_real_books_split_alike(build, parse, outside_data):
    corpus = read_corpus([outside_data / "books" / "anna-sewell_black-beauty.txt"])
    words = dict(zip(corpus.words, corpus.counts.tolist(), strict=True))
    book = split_sentences(read_text(outside_data / "gutenberg-raw" / "11-0.txt", "utf-8"))
    texts = [each.text for each in book if len(corpus.tokeniser.split(each.text)) < 100]
    assert len(texts) > 1000
    assert_split_alike(parse(build(chain(words, corpus.tokeniser)), *texts), corpus.tokeniser)


def assert_words_survive(build, parse, words, form):
    """Each word has a link type of its own, which shows what entry it reached."""
    grammar = parse_grammar(
        "ulg 1\nunknown any in other\nclass other\nwords zzother\nrule X-\n"
        + "class head\nwords zzhead\n"
        + "".join(f"rule L-{number}+\n" for number in range(len(words)))
        + "rule X+\n"
        + "".join(f"class c{number}\nrule L-{number}-\n" for number in range(len(words)))
    )
    for word, word_class in zip(words, grammar.word_classes[2:], strict=True):
        word_class.words = {word: 1}
    summary = build(parse_grammar(format_grammar(grammar)), format=form)
    dropped = {name for change in summary.dropped.values() for name in change.names}
    kept = [(number, word) for number, word in enumerate(words) if word not in dropped]
    *results, unknown = parse(summary, *(f"zzhead {word}" for _, word in kept), "zzhead zzunseen")
    for (number, word), result in zip(kept, results, strict=True):
        assert list(map(visible, result.sentence.tokens)) == ["zzhead", visible(word)]
        assert result.count == 1, word
        assert result.sentence.links[0].label.lstrip("L0") == str(number).lstrip("0"), word
    assert unknown.sentence.links[0].label == "X"
    return dropped


@pytest.mark.parametrize(
    ("form", "lost"),
    [("text", set()), ("sqlite", {"LEFT-WALL", "RIGHT-WALL", "<dictionary-locale>"})],
)
def test_awkward_words_survive(build, parse, form, lost):
    impossible = {"a b", "a\x03b", "x" * 300, "<UNKNOWN-WORD>"}
    words = [*AWKWARD, *sorted(impossible)]
    assert assert_words_survive(build, parse, words, form) == lost | impossible


WORDS = st.text(min_size=1, max_size=6) | st.text(
    "aAbé1._-'’\"“/\\%#<>:;*()[]{}&|^$@=+?!,", min_size=1, max_size=5
)


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=8, phases=[Phase.generate])  # a failure names its word; no shrinking
@given(st.lists(WORDS, min_size=60, max_size=120, unique=True))
def test_random_vocabularies_survive(build, parse, form, words):
    for word in assert_words_survive(build, parse, words, form) & set(words):
        is_split = len(Tokeniser().split(word)) > 1
        is_hard = "''" in word if form == "sqlite" else is_split and re.search('._|^/|"[:;]', word)
        assert is_hard or " " in word or not word.isprintable()


@pytest.mark.parametrize("form", FORMATS)
def test_a_slash_or_a_dot_in_a_word(build, parse, form):
    grammar = "class a ;; words /a/ x.com ;; rule A+ ;; class b ;; words b ;; rule A-"
    results = parse(build(grammar, format=form, unknown="none"), "/a/ b", "x.com b", "x b")
    assert [result.accepted for result in results] == [True, True, False]


@pytest.mark.parametrize("form", FORMATS)
def test_an_underscore_makes_no_idiom(build, parse, form):
    grammar = """unknown any in n ;; class LEFT-WALL ;; rule W+
        class n ;; words user_id ;; rule W- & S+ ;; class v ;; words works ;; rule S-"""
    results = parse(build(grammar, format=form), "user_id works", "user works", "user id works")
    assert [result.accepted for result in results] == [True, True, False]


def test_the_name_of_the_wall_is_reported_when_there_is_one(build, parse):
    summary = build("class LEFT-WALL ;; rule W+ ;; class a ;; words a LEFT-WALL ;; rule W-")
    assert summary.dropped["words that the library reserves"].names == ["LEFT-WALL"]
    assert parse(summary, "a")[0].count == 1


def test_a_hyphenated_word_is_one_token(build, parse):
    grammar = """class a ;; words ping-pong ping - pong ;; rule A+ ;; A- & A+
        class b ;; words rocks ;; rule A-"""
    (result,) = parse(build(grammar), "ping-pong rocks")
    assert (result.count, result.sentence.tokens) == (1, ["ping-pong", "rocks"])


def test_apostrophes_tell_words_apart(build, parse):
    assert not assert_words_survive(build, parse, ["it's", "a'b", "a''b"], "text")
    assert assert_words_survive(build, parse, ["it's", "a'b", "a''b"], "sqlite") == {"a''b"}


@pytest.mark.parametrize("form", FORMATS)
def test_both_cases_of_a_word_give_one_linkage(build, parse, form):
    grammar = """class upper ;; words I ;; rule S+ cost 1 ;; class lower ;; words i ;; rule S+
        class verb ;; words ran ;; rule S-"""
    results = parse(build(grammar, format=form), "I ran", "i ran")
    assert [(result.count, result.cost) for result in results] == [(1, 1), (1, 0)]


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_capitals_and_abbreviations_find_their_class(build, parse, monkeypatch, locale):
    monkeypatch.setenv("LC_ALL", locale)
    grammar = """abbreviations Mr. etc. ;; unknown capital in name
        unknown mark in name ;; unknown any in other
        class low ;; words will=90 the=99 он=5 etc. "\\"" ;; rule A- ;; () ;; and A+ ;; ()
        class name ;; words Will=3 Mr. ;; rule A- ;; () ;; and A+ ;; ()
        class other ;; rule A- ;; () ;; and A+ ;; () ;; link A max 1"""
    expected = {
        "Will Will": "low name",
        "The The THE": "low low low",
        "Он Mr Mr. Zog zog": "low name name name other",
        "the “Will": "low low low",
        "Will, Etc. ; ...": "low name low name name",
    }
    for result in parse(build(grammar), *expected):
        assert (result.count, " ".join(result.sentence.categories)) == (1, expected[result.text])


@pytest.mark.parametrize("form", FORMATS)
def test_joiners_are_letters_and_invisible_marks_are_nothing(build, parse, form):
    assert not assert_words_survive(build, parse, ["ab", "a\u200cb", "a\u200db"], form)
    folder = build(chain({"oatmeal": 1, "a\u200cb": 1, ".": 1}, Tokeniser()), format=form).folder
    (result,) = parse(folder, "\u200eoat\u00admeal a\u200cb.\u200f")
    assert (result.sentence.spans, result.unknown) == (((1, 9), (10, 13), (13, 14)), ())
    assert look_up(read_dictionary(folder), "a\u200cb")[0].entry == "a\u200cb.w"


def test_scholarly_stops_stay_unless_the_word_is_common(build, parse):
    text = "Kim et al. ask Al. pp. 4"
    rare, common = (chain({"the": 10**6, "al": count}, Tokeniser()) for count in (1, 500))
    assert " ".join(parse(build(rare), text)[0].sentence.tokens) == "Kim et al. ask Al . pp. 4"
    assert " ".join(parse(build(common), text)[0].sentence.tokens) == "Kim et al . ask Al . pp. 4"


def test_shapes_are_found_in_any_script(build, parse):
    shapes = {"mark": "。", "number": "x٣", "capital": "Ωμέγα", "hyphen": "é‐ü", "ending ő": "kő"}
    lines = [f"unknown {shape} in {shape.split()[0]}" for shape in [*shapes, "any"]]
    lines += [f"class {shape.split()[0]} ;; rule A+ ;; A-" for shape in [*shapes, "any"]]
    words = [*shapes.values(), "ő", "ωΩ"]
    results = parse(build(" ;; ".join(lines)), *(f"z {word}" for word in words))
    found = [result.sentence.categories[1] for result in results]
    assert found == ["mark", "number", "capital", "hyphen", "ending", "any", "any"]


@pytest.mark.parametrize("dictionary", ["tiny", "en"])
def test_given_tokens_stay_as_they_are(dictionary):
    tokens = ["the", "dog's", "New York", "(x)", "5kg", "cat."]
    with Parser(dictionary, workers=1) as parser:
        assert parser.parse(tokens).sentence.tokens == tokens
        assert parser.parse(["the", "dog", "ran"]) == parser.parse("the dog ran")
        assert len(list(parser.parse_all("the dog ran"))) == 1
        with pytest.raises(TypeError):
            parser.parse(b"the dog")


def test_a_long_sentence_never_takes_gigabytes(build, parse):
    fits, long = parse(build(chain({"a": 1}, Tokeniser())), "a " * 150, "a, " * 120)
    assert fits.accepted
    assert long.status == ("too long" if is_library_5_12_0() else "complete")
