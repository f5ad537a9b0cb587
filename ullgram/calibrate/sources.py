"""The lexicon of a grammar or of a dictionary."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from math import inf, log
from pathlib import Path
from tempfile import TemporaryDirectory

from ullgram.calibrate.lexicon import LEFT, RIGHT, Block, Lexicon, too_large
from ullgram.calibrate.products import (
    MAX_HALVES,
    Products,
    both,
    either,
    inward_halves,
    single,
    within,
)
from ullgram.compiler import CompileSettings, Summary, compile_grammar
from ullgram.compiler.resolve import read_dictionary
from ullgram.dictionary.expression import COST_TOLERANCE, Disjunct, Expander, Expression
from ullgram.dictionary.finding import is_grammar_file, locate
from ullgram.dictionary.model import LENGTH_LIMIT, UNLIMITED, Dictionary, mates_of
from ullgram.files import StrPath
from ullgram.grammar import Grammar, read_grammar
from ullgram.lexicon import model as compiled
from ullgram.lexicon.plan import make_plan

LOW_CUTOFF = 50  # a higher one is there to cut nothing
WALLS = ("LEFT-WALL", "RIGHT-WALL")
SHORT_LENGTH = 16  # the library's limit on links, once some are declared unlimited


def read_lexicon(name: Grammar | StrPath) -> Lexicon:
    """`name` is a `.ulg` file, a shipped grammar, a dictionary folder or a language."""
    if not isinstance(name, Grammar) and not is_grammar_file(locate(name)):
        return _DictionaryReader(read_dictionary(name)).lexicon()
    grammar = name if isinstance(name, Grammar) else read_grammar(locate(name))
    if not any(word_class.parts for word_class in grammar.word_classes):
        return _grammar_lexicon(grammar)
    # Parts may recur, so their disjuncts cannot be listed; those of the dictionary can.
    with TemporaryDirectory() as scratch:
        compile_grammar(grammar, folder := Path(scratch, "dictionary"))
        return read_lexicon(folder)


def _grammar_lexicon(grammar: Grammar) -> Lexicon:
    """The disjuncts and costs are the compiler's; a word costs -ln of its share of its class."""
    plan = make_plan(grammar, CompileSettings(unknown="none"), Summary())
    word_classes: list[dict[str, float]] = []
    blocks, wall = [], None
    for category in plan.lexicon.categories:
        products = either(
            both(
                either(_disjunct(*item) for item in factor.alternatives.items()) for factor in rule
            )
            for rule in category.rules
        )
        counts = {
            word: seen or 1.0
            for word, seen in category.words.items()
            if word in plan.vocabulary.counts
        }
        if category.is_wall:
            wall = inward_halves(products, RIGHT)
        elif counts:
            total = sum(counts.values())
            blocks += [Block(len(word_classes), halves) for halves in products]
            word_classes.append({word: log(total / seen) for word, seen in counts.items()})
    codes = range(len(plan.lexicon.links) << compiled.LINK_SHIFT)
    limits = [link.max_length for link in plan.lexicon.links if link.max_length]
    return Lexicon(
        word_classes,
        blocks,
        (wall, None),
        [[code ^ compiled.RIGHT, code ^ compiled.RIGHT ^ compiled.MULTI] for code in codes],
        frozenset(code for code in codes if code & compiled.MULTI),
        min(limits, default=None),
    )


def _disjunct(connectors: compiled.Connectors, weight: compiled.Weight) -> Products:
    left = tuple(code for code in connectors[::-1] if not code & compiled.RIGHT)
    right = tuple(code for code in connectors[::-1] if code & compiled.RIGHT)
    return single(left, right, weight[1] or 0.0)


class _DictionaryReader(Expander[Products]):
    """Takes the listed words: no idioms, and nothing that a regex or a guess would let in."""

    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__()
        self.dictionary = dictionary
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.halves_made = 0

    def lexicon(self) -> Lexicon:
        dictionary = self.dictionary
        unlisted = {regex.name for regex in dictionary.regexes} | {"UNKNOWN-WORD", "EMPTY-WORD"}
        classes: defaultdict[tuple[Expression, float], dict[str, float]] = defaultdict(dict)
        walls, limits = {}, []
        for entry in dictionary.entries:
            words = []
            for word in entry.words:
                if word.text in WALLS:
                    walls[word.text] = self.products(entry.expression, dictionary.cutoff)
                elif word.text.removeprefix(LENGTH_LIMIT).isdecimal() and word.is_setting:
                    limits.append(int(word.text.removeprefix(LENGTH_LIMIT)))
                elif word.text == UNLIMITED:
                    limits.append(SHORT_LENGTH)
                elif not (word.is_macro or word.is_setting or word.text in unlisted):
                    words += [word.text] * ("_" not in word.text)
            for sense, cost in _senses(entry.expression, 0.0) if words else ():
                allowance = dictionary.cutoff - cost if dictionary.cutoff < LOW_CUTOFF else inf
                members = classes[sense, allowance]
                members |= {word: min(cost, members.get(word, cost)) for word in words}
        blocks = [
            Block(number, halves)
            for number, key in enumerate(classes)
            for halves in self.products(*key)
        ]
        left, right = (
            inward_halves(walls[name], side) if name in walls else None
            for name, side in zip(WALLS, (RIGHT, LEFT), strict=True)
        )
        mates = mates_of(set(self.numbers))
        knowledge = dictionary.path.with_name("4.0.knowledge")
        if knowledge.is_file() and b"RULES" in knowledge.read_bytes():  # post-processing
            limits.append(0)
        return Lexicon(
            list(classes.values()),
            blocks,
            (left, right),
            [[self.numbers[mate] for mate in mates[name]] for name in self.numbers],
            frozenset(number for name, number in self.numbers.items() if name[0] == "@"),
            min(limits, default=None),
        )

    def products(self, expression: Expression, allowance: float) -> Products:
        """The disjuncts within the cutoff, by the rule of the library in use."""
        if not self.dictionary.cuts_totals:
            return self.expand(expression, allowance)
        return within(self.expand(expression), allowance + COST_TOLERANCE)

    def single(self, disjunct: Disjunct) -> Products:
        sides = disjunct.left, disjunct.right
        left, right = (tuple(self.numbers[name] for name in side[::-1]) for side in sides)
        return single(left, right, disjunct.cost)

    def either(self, options: list[Products]) -> Products:
        return self._counted(either(options))

    def both(self, nearer: Products, farther: Products) -> Products:
        return self._counted(both([nearer, farther]))

    def _counted(self, products: Products) -> Products:
        self.halves_made += sum(len(left) + len(right) for left, right in products)
        if self.halves_made > 10 * MAX_HALVES:
            raise too_large(f"it has over {10 * MAX_HALVES:,} halves of disjuncts")
        return products


def _senses(part: Expression, cost: float) -> Iterator[tuple[Expression, float]]:
    """The macros that an entry chooses between, so that their words can share them."""
    inner = [each for each in part.operands if isinstance(each, Expression)]
    is_choice = part.operator == "or" or len(inner) == 1
    if part.macro and inner:
        yield inner[0], cost + part.cost
    elif is_choice and len(inner) == len(part.operands) and all(map(_is_reference, inner)):
        for each in inner:
            yield from _senses(each, cost + part.cost)
    else:
        yield part, cost


def _is_reference(part: Expression | str) -> bool:
    return isinstance(part, Expression) and (
        bool(part.macro) or (len(part.operands) == 1 and _is_reference(part.operands[0]))
    )
