import random
from itertools import product
from math import log, log2
from pathlib import Path

import pytest

from ullgram.compiler import check_dictionary, look_up, read_dictionary
from ullgram.errors import UllgramError
from ullgram.grammar import Alternative, Connector, Grammar, Rule, Target, WordClass
from ullgram.lexicon.links import assign_links, merge_alike
from ullgram.lexicon.summary import Summary

pytestmark = pytest.mark.library

COUNTED = """class LEFT-WALL ;; rule W+
class det ;; words the=9 a=3 ;; rule D+ count 12
class noun ;; words dog=8 saw=2 cat=10
  rule D- count 12 ;; () count 4 ;; and S+ count 10 ;; O- count 6
  rule W- count 4
class verb ;; words saw=6 ran=6 ;; rule S- & W- count 12 ;; and O+ count 3 ;; () count 9
"""
SENTENCES = [
    " ".join(w) for n in (1, 2, 3, 4) for w in product(["the", "dog", "saw", "zz"], repeat=n)
]


def costs_of(summary, word):
    senses = look_up(read_dictionary(summary.folder), word, 100)
    return {str(each): each.cost + sense.cost for sense in senses for each in sense.disjuncts}


def test_a_linkage_costs_its_negative_log_probability(build, parse):
    (result,) = parse(build(COUNTED), "the saw saw cat")
    sense = (2 / 20) / (6 / 12)
    probability = sense * (12 / 20 * 10 / 16) * (3 / 12) * (4 / 20 * 6 / 16)
    assert (result.count, result.cost) == (1, pytest.approx(-log(probability), abs=0.001))


def test_alternatives_that_share_connectors_keep_their_order_and_costs(build):
    halves = [
        " & ".join(half) for size in range(1, 7) for half in product(["A-", "B-"], repeat=size)
    ]
    factor = " ;; ".join(f"{half} cost {number / 10}" for number, half in enumerate(halves))
    summary = build(f"class x ;; words x ;; rule {factor} ;; and A+ cost 0 ;; B+ cost 1")
    assert Path(summary.folder, "4.0.dict").read_text().count("A-") < factor.count("A-") / 2
    [sense] = look_up(read_dictionary(summary.folder), "x", 1000)
    assert {str(each): each.cost for each in sense.disjuncts} == {
        f"{half} & {right}": pytest.approx(number / 10 + cost)
        for number, half in enumerate(halves)
        for cost, right in enumerate(["A+", "B+"])
    }


def test_mutual_information_and_no_costs(build):
    grammar = """class a ;; words a ;; rule A+ count 3 ;; B+ count 1
        class b ;; words b ;; rule A- count 2 ;; B- count 1 ;; B+ count 1"""
    wanted = {"A+": -log2(3 / 4 / (3 / 8)), "B+": -log2(1 / 4 / (2 / 8))}
    assert costs_of(build(grammar, costs="mi"), "a") == pytest.approx(wanted, abs=0.001)
    assert costs_of(build(grammar, costs="none"), "a") == {"A+": 0, "B+": 0}


@pytest.mark.parametrize("form", ["text", "sqlite"])
def test_no_cost_is_lost_to_the_cutoff(build, parse, form):
    grammar = """class a ;; words a ;; rule A+ count 1 ;; B+ count 1e15
        C+ cost 500 ;; D+ cost 1e-05
        class b ;; words b ;; rule A- ;; class c ;; words c ;; rule B-
        class d ;; words d ;; rule C- ;; class e ;; words e ;; rule D-"""
    rare, common, huge, tiny = parse(build(grammar, format=form), "a b", "a c", "a d", "a e")
    assert 0 == common.cost == tiny.cost < rare.cost < huge.cost


def test_pruning_is_reported_and_leaves_other_costs_alone(build):
    grammar = """class a ;; words a ;; rule A+ count 8 ;; B+ count 2
        class b ;; words b ;; rule A- count 8 ;; B- count 8"""
    for setting, reason in (
        ({"min_count": 3}, "count under 3"),
        ({"min_probability": 0.3}, "probability under 0.3"),
    ):
        summary = build(grammar, **setting)
        assert {why: change.names for why, change in summary.dropped.items()} == {
            f"alternatives with a {reason}": ["a"],
            "connectors without a mate": ["B"],
            "alternatives with such a connector": ["b"],
        }
        assert costs_of(summary, "a") == pytest.approx({"A+": -log(0.8)}, abs=0.001)


def test_a_class_without_disjuncts_breaks_nothing(build, parse):
    grammar = """class a ;; words a ;; rule A+ ;; class b ;; words b ;; rule A-
        class lonely ;; words lonely ;; rule Q+ ;; class bare ;; words bare"""
    for form in ("text", "sqlite"):
        summary = build(grammar, format=form, unknown="none")
        assert "'lonely', 'bare'" in str(summary)
        results = parse(summary, "a b", "lonely b")
        assert [result.status for result in results] == ["complete", "no linkage"]
    with pytest.raises(UllgramError, match="no two words that can link"):
        build("class a ;; words a ;; rule A+")


def test_length_limits(build, parse):
    grammar = """class a ;; words a ;; rule @N+ & the-2+ ;; class x ;; words x ;; rule N-
        class b ;; words b ;; rule the-2- ;; the-12- ;; class c ;; words c ;; rule @N+ & the-12+
        link the-2 max 2 ;; link the-12 max 300"""
    near, far, free = parse(build(grammar), "a x b", "a x x b", "c" + " x" * 30 + " b")
    assert (near.count, far.count, free.count) == (1, 0, 1)
    assert {link.label for link in near.sentence.links} == {"N", "THE02"}


def test_link_names_recall_the_grammar(build, parse):
    names = {",-L": "COMMA_L", "он-R": "ON_R", "ZZZ": "ZZZ_B", "the": "THE", "The": "THE_B"}
    rules = "".join(f"rule {name}+\n" for name in names)
    classes = "".join(f"class c{n}\nwords w{n}\nrule {name}-\n" for n, name in enumerate(names))
    results = parse(build(f"class a\nwords a\n{rules}{classes}"), *(f"a w{n}" for n in range(5)))
    assert [result.sentence.links[0].label for result in results] == list(names.values())


def test_the_three_ways_with_unknown_words(build, parse):
    grammar = "unknown ending ed in verb=5 ;; unknown any in noun=100 verb=60 det=1\n" + COUNTED
    texts = "dog zz", "dog zzed", "zzed ran", "zz dog ran", "the dog ran"

    def accepted(mode):
        return [result.accepted for result in parse(build(grammar, unknown=mode), *texts)]

    assert accepted("none") == [False, False, False, False, True]
    assert accepted("every-class") == [True] * 5
    assert accepted("ranked") == [True, True, False, False, True]


def test_unknown_words_may_take_any_open_class_of_a_small_written_grammar(parse):
    for result in parse("fragment", "Zorblat gorps Quixel .", "the wug gorps ."):
        assert result.accepted


def test_a_disjunct_that_two_senses_share_gives_one_linkage(build, parse):
    grammar = """unknown any in a=2 b=1 ;; class a ;; words w=1 ;; rule A+
        class b ;; words w=1 x=3 ;; rule A+ ;; A+ ;; class c ;; words c ;; rule A-"""
    for form in ("text", "sqlite"):
        assert [each.count for each in parse(build(grammar, format=form), "w c", "zz c")] == [1, 1]


def test_links_that_behave_alike_merge_and_counts_are_conserved(build, parse):
    grammar = """class det ;; words the ;; rule "dog"+ count 2 ;; "pup"+ count 3 ;; "cats"+ count 5
        class one ;; words dog pup ;; rule "the"- & "runs"+ count 5
        class many ;; words cats ;; rule <det>- & "run"+ count 5
        class runs ;; words runs ;; rule <one>- ;; class run ;; words run ;; rule <many>-"""
    merged, apart = build(grammar), build(grammar, merge_links=False)
    assert (merged.link_types, apart.link_types) == (3, 4)
    assert costs_of(merged, "the") == {"DET_ONE+": 0}
    assert costs_of(apart, "the") == pytest.approx({"DET_ONE+": log(2), "DET_MANY+": log(2)}, 1e-3)
    results = parse(merged, "the pup runs", "the cats run", "the cats runs")
    assert [result.accepted for result in results] == [True, True, False]


def treebank_grammar(seed, words, classes, senses, sentences):
    """The word-level sections of random trees, each given to a random sense of its word."""
    draw = random.Random(seed)
    vocabulary = [f"w{number}" for number in range(words)]
    homes = {word: draw.sample(range(classes), draw.randint(1, senses)) for word in vocabulary}
    found = [WordClass(f"c{number}", {}, [Rule([[]])]) for number in range(classes)]
    texts = []
    for _ in range(sentences):
        tokens = draw.choices(vocabulary, k=draw.randint(2, 6))
        head = draw.randrange(len(tokens))
        texts.append(" ".join(tokens))
        for place, word in enumerate(tokens):
            others = [*range(head - 1, -1, -1), *range(head + 1, len(tokens))]
            connectors = tuple(
                Connector(tokens[other], "-" if other < place else "+", Target.WORD)
                for other in (others if place == head else [head])
            )
            home = found[draw.choice(homes[word])]
            home.words[word] = home.words.get(word, 0) + 1
            home.rules[0].factors[0].append(Alternative(connectors, 1))
    return Grammar(found), texts


def test_senses_multiply_no_disjuncts_and_lose_no_sentence(build, parse):
    grammar, texts = treebank_grammar(0, words=200, classes=60, senses=8, sentences=500)
    shared, narrowed = build(grammar, all_senses=True), build(grammar)
    assert shared.disjuncts < narrowed.disjuncts <= sum(len(text.split()) for text in texts)
    assert narrowed.link_types > 10 * shared.link_types
    assert "likeliest sense" in str(narrowed)
    for summary in (shared, narrowed):
        assert all(result.accepted for result in parse(summary, *texts[:200]))


def test_a_sense_that_never_points_back_gains_no_link(build, parse):
    grammar = """class det ;; words the ;; rule "saw"+ ;; class noun ;; words saw dog ;; rule "the"-
        class verb ;; words saw ran ;; rule "we"- ;; class we ;; words we ;; rule "saw"+"""
    results = parse(build(grammar), "the dog", "we ran", "the ran", "we dog")
    assert [result.accepted for result in results] == [True, True, False, False]


@pytest.mark.parametrize("seed", range(4))
def test_merging_keeps_the_language_and_the_counts(build, parse, seed):
    grammar, texts = treebank_grammar(seed, words=5, classes=40, senses=1, sentences=5)
    lexicon = assign_links(grammar, Summary())
    merge_alike(lexicon, Summary())
    counts = [count for factor in lexicon.factors() for count, _ in factor.alternatives.values()]
    assert sum(counts) == sum(len(text.split()) for text in texts)
    strings = [
        " ".join(w) for n in (2, 3, 4) for w in product([f"w{k}" for k in range(5)], repeat=n)
    ]
    merged, apart = (parse(build(grammar, merge_links=m), *strings) for m in (True, False))
    assert [each.count for each in merged] == [each.count for each in apart]


@pytest.mark.parametrize("unknown", ["ranked", "every-class", "none"])
def test_both_formats_give_the_same_parses(build, parse, unknown):
    def parses(form):
        summary = build(COUNTED, format=form, unknown=unknown)
        assert check_dictionary(summary.folder) == []
        results = parse(summary, *SENTENCES)
        # Costs are scaled and rounded, so only the order of ties may differ.
        return [
            (
                {linkage.sentence.links for linkage in result.linkages},
                {
                    each.sentence.links
                    for each in result.linkages
                    if each.cost < result.cost + 0.002
                },
            )
            for result in results
        ]

    text = parses("text")
    assert sum(bool(found) for found, _ in text) > 10
    assert parses("sqlite") == text


def test_sqlite_says_what_it_changed(build, parse):
    grammar = """unknown capital in a ;; class a ;; words a ;; rule A+ cost 9 ;; ()
        class b ;; words b ;; rule @A- ;; link A max 9"""
    summary = build(grammar, format="sqlite")
    for words in ("length limits", "shapes", "multi-connectors held to 4", "multiplied by 0.3"):
        assert words in str(summary)
    assert [each.count for each in parse(summary, "a a a a b", "a a a a a b")] == [1, 0]


def test_sqlite_keeps_the_cheapest_of_too_many_disjuncts(build, monkeypatch):
    monkeypatch.setattr("ullgram.compiler.sqlite.MAX_ROWS", 200)
    factor = "A+ cost 0 ;; B+ cost 0.01 ;; and "
    summary = build(
        f"class a ;; words a ;; rule {factor * 60}() ;; class b ;; words b ;; rule A- ;; B-",
        format="sqlite",
    )
    costs = costs_of(summary, "a")
    assert "dearest disjuncts" in str(summary)
    assert sorted(costs.values())[:62] == [0, *[0.01] * 60, 0.02]


def test_dear_factors_survive_the_cutoff_and_keep_their_order(build, parse):
    grammar = """class n ;; words owls ;; rule S+ ;; O-
        class v ;; words hunt ;; rule S- cost 65 ;; and O+ cost 65 ;; () cost 50"""
    long, short = parse(build(grammar), "owls hunt owls", "owls hunt")
    assert short.cost < long.cost
