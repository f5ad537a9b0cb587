"""Gathers what the page's script shows of a grammar."""

from collections import Counter
from math import log
from typing import Any

from ullgram.browse.examples import MOST_PARSED, choose_examples
from ullgram.browse.inventing import Inventor
from ullgram.browse.rules import connector_weights, likeliest_disjuncts
from ullgram.corpus.sentence import Sentence
from ullgram.dictionary.finding import grammar_of
from ullgram.display.linkages import draw_linkage, stacked
from ullgram.display.pages import render
from ullgram.errors import UllgramError
from ullgram.evaluate.corpora import Corpora, Layout, load_corpora, short_names
from ullgram.files import StrPath
from ullgram.garbage import gc_paused
from ullgram.grammar import Grammar, read_grammar
from ullgram.grammar.shapes import PATTERNS
from ullgram.lexicon.costs import Senses
from ullgram.lexicon.model import LINK_SHIFT, MULTI, RIGHT, Category
from ullgram.lexicon.plan import Plan, make_plan
from ullgram.lexicon.settings import CompileSettings
from ullgram.lexicon.summary import Summary
from ullgram.parser.results import Text

DISJUNCTS = 12
ENDINGS, LONGEST_ENDING = 6, 4
# An ending marks a class if at least so many of its words have it, so much more than other words.
LEAST_WORDS, LEAST_SHARE, LEAST_RATIO = 3, 0.04, 2
MADE_UP = "The examples are model-written: made up from the grammar, not taken from any text."


@gc_paused()
def browse_grammar(
    dictionary: StrPath | Grammar,
    corpora: Corpora = (),
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
) -> str:
    """The HTML of a page that needs no network. Its examples are from `corpora`, or made up."""
    if isinstance(dictionary, Grammar):
        name, grammar, settings, named = "The grammar", dictionary, CompileSettings(), []
    elif found := grammar_of(dictionary):
        [name], named = short_names([str(dictionary)]), [dictionary]
        grammar, settings = read_grammar(found[0]), found[1]
    else:
        raise UllgramError(
            f"{dictionary} is not compiled from a grammar that it holds; `ullgram import` makes "
            "one from a flat dictionary, and `ullgram word` looks into any"
        )
    loaded = load_corpora(corpora, encoding, layout, column, named) if corpora else []
    plan = make_plan(grammar, settings, Summary())
    texts: list[Text] = [s.tokens or s.text for corpus in loaded for s in corpus.sentences]
    source = f"The examples are from {', '.join(corpus.name for corpus in loaded)}."
    if not loaded:
        texts, source = (
            [*(grammar.samples or Inventor(plan.lexicon).sentences(MOST_PARSED))],
            MADE_UP,
        )
    data = _contents(plan, choose_examples(plan, texts)) | {"source": source}
    return render("grammar.html", title=name, about=grammar.about, data=data)


def _contents(plan: Plan, examples: list[Sentence]) -> dict[str, Any]:
    """Classes and link types are referred to by their places in the lists."""
    categories = plan.lexicon.categories
    classes = {each.name: number for number, each in enumerate(categories)}
    links: list[dict[str, Any]] = [
        {"name": each.name, "relation": each.relation, "longest": each.max_length}
        | {"head": each.head_side, "ends": ([], [])}
        for each in plan.lexicon.links
    ]
    link_numbers = {each.name: number for number, each in enumerate(plan.lexicon.links)}
    for number, category in enumerate(categories):
        for code, weight in connector_weights(category).items():
            ends = links[code >> LINK_SHIFT]["ends"]
            ends[(code & RIGHT) ^ RIGHT].append((number, _rounded(weight)))
    endings = [_endings_of(category) for category in categories]
    everywhere = Counter[str]()
    for each in endings:
        everywhere.update(each)

    def guess(kind: str, ending: str, senses: Senses) -> dict[str, Any]:
        guessed = [classes[name] for name, _ in senses]
        return {"kind": kind, "ending": ending, "pattern": PATTERNS.get(kind), "classes": guessed}

    fallback = tuple(sense for senses in plan.guesses.fallback for sense in senses)
    return {
        "classes": [_class(c, its, everywhere) for c, its in zip(categories, endings, strict=True)],
        "links": links,
        "guesses": [guess(*shape, senses) for shape, senses in plan.guesses.shapes.items()]
        + [guess("any", "", fallback)],
        "examples": [
            {
                "words": each.tokens,
                "classes": [classes[name] for name in each.categories],
                "links": [(x.left, x.right, link_numbers[x.label]) for x in each.links],
                "drawing": stacked([draw_linkage(each)], [each]),
            }
            for each in examples
        ],
    }


def _class(category: Category, endings: Counter[str], everywhere: Counter[str]) -> dict[str, Any]:
    words = sorted(category.words, key=lambda word: -(category.words[word] or 0))
    return {
        "name": category.name,
        "tag": category.tag,
        "words": words,
        "counts": [_rounded(category.words[word] or 0) for word in words],
        "endings": _typical(endings, everywhere),
        "rules": [
            (_rounded(share), [(c >> LINK_SHIFT, c & RIGHT, bool(c & MULTI)) for c in connectors])
            for connectors, share in likeliest_disjuncts(category, DISJUNCTS)
        ],
    }


def _endings_of(category: Category) -> Counter[str]:
    """The empty ending counts every word."""
    sizes = range(1, LONGEST_ENDING + 1)
    endings = Counter(word[-n:] for n in sizes for word in category.words if len(word) > n)
    endings[""] = len(category.words)
    return endings


def _typical(endings: Counter[str], everywhere: Counter[str]) -> list[tuple[str, float]]:
    """With their shares of the class's words. None is part of another."""
    merits = {}
    for ending, count in endings.items():
        if count >= max(LEAST_WORDS, LEAST_SHARE * endings[""]):
            elsewhere = (everywhere[ending] - count + 1) / (everywhere[""] - endings[""] + 1)
            ratio = count / endings[""] / elsewhere
            if ratio >= LEAST_RATIO:
                merits[ending] = count * log(ratio)
    chosen: list[str] = []
    for ending in sorted(merits, key=lambda each: -merits[each]):
        if not any(ending.endswith(other) or other.endswith(ending) for other in chosen):
            chosen.append(ending)
    return [(ending, _rounded(endings[ending] / endings[""])) for ending in chosen[:ENDINGS]]


def _rounded(number: float) -> float:
    return round(number) if number >= 100 or number == int(number) else float(f"{number:.3g}")
