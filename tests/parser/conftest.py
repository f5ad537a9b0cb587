"""Random grammars for the parser's oracles."""

import pytest

from ullgram.grammar import Alternative, Connector, ConnectorClass, Grammar, Rule, Target, WordClass

TYPES = "ABC"
WORDS = "uvwx"


def random_alternative(rng, sides, most=2):
    connectors = tuple(
        Connector(rng.choice(TYPES), rng.choice(sides), multi=rng.random() < 0.2)
        for _ in range(rng.randint(0, most))
    )
    return Alternative(connectors, cost=rng.randint(-3, 20) / 10)


def random_links(rng):
    return [
        ConnectorClass(name, rng.choice([None, None, 2]), rng.choice([{}, {2: 0.5, 3: -0.25}]))
        for name in TYPES
    ]


def random_words(rng):
    return dict.fromkeys(rng.sample(WORDS, 2))


def free_grammar(rng):
    """Cycles, multi-connectors, senses, repeated disjuncts, and at times a wall."""

    def rules(sides):
        def factor():
            return [random_alternative(rng, sides) for _ in range(rng.randint(1, 4))]

        linkable = Rule([[Alternative((Connector("A", side),), cost=3) for side in sides]])
        sizes = [rng.randint(1, 2) for _ in range(rng.randint(1, 2))]
        return [linkable, *(Rule([factor() for _ in range(size)]) for size in sizes)]

    classes = [WordClass(name, random_words(rng), rules("+-")) for name in "pqr"]
    if rng.random() < 0.5:
        classes.append(WordClass("LEFT-WALL", {}, rules("+")))
    return Grammar(classes, random_links(rng))


def headed_grammar(rng):
    """Rules under heads, with parts that loop. A's dependent is on the left, the others' right."""

    def side(direction):
        then = Connector(direction, direction, Target.PART)
        names = "A" if direction == "-" else rng.sample("BC", rng.randint(1, 2))
        listed = [(), *((Connector(n, direction), then)[: rng.randint(1, 2)] for n in names)]
        return [Alternative(connectors, cost=rng.randint(0, 20) / 10) for connectors in listed]

    def word_class(name):
        heads = rng.sample([Connector("A", "+"), Connector("B", "-"), Connector("C", "-")], 3)
        under = [Alternative((head,), cost=rng.randint(0, 9) / 10) for head in heads]
        rules = [Rule([side("-"), side("+")], each) for each in (under[:2], under[2:])]
        parts = {"-": side("-"), "+": side("+")}
        return WordClass(name, random_words(rng), rules[: rng.randint(1, 2)], parts)

    wall = WordClass("LEFT-WALL", {}, [Rule([side("+")])], {"+": side("+")})
    return Grammar([wall, word_class("p"), word_class("q")], random_links(rng))


@pytest.fixture
def random_grammar():
    return lambda kind, rng: {"free": free_grammar, "headed": headed_grammar}[kind](rng)
