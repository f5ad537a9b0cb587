"""Made-up languages: a treebank with some of its word order and its morphology changed.

They keep the prior from knowing a language by sight (after Wang and Eisner, 2016).
"""

from collections import Counter

import numpy as np
from trees import GOVERNORS, ROOT, Tree, Word

# Relations that change sides together, from the nearest to their head to the farthest.
FAMILIES = (
    ("compound",),
    ("amod",),
    ("nummod",),
    ("aux", "cop"),
    ("advmod",),
    ("nmod",),
    ("det",),
    ("obj", "iobj", "xcomp"),
    ("obl",),
    ("acl",),
    ("nsubj",),
    ("case",),
    ("mark",),
    ("ccomp", "advcl"),
)
REMOTENESS = {relation: rank for rank, family in enumerate(FAMILIES) for relation in family}
MOVING_CHANCE = 0.25
HARMONY_CHANCE = 0.3  # that all heads go to one side, but for the unruly relations
HEADS_LAST_CHANCE = 0.75  # since the treebanks have few such languages
UNRULY = ("nsubj", "det", "nummod", "advmod")
CASELESS_CHANCE = 0.3
SPLITTING_CHANCE = {False: 0.1, True: 0.5}  # by whether adpositions were moved after their nouns
FUSING_CHANCE = 0.25
DROPPING_CHANCE = 0.15
SPLIT_OFF = {"NOUN": ("ADP", "case"), "VERB": ("AUX", "aux")}
FUSIBLE = (("case",), ("aux", "cop", "mark"), ("det",))


def made_up(trees: list[Tree], random: np.random.Generator) -> list[Tree]:
    sides = {}
    if random.random() < HARMONY_CHANCE:
        heads_last = random.random() < HEADS_LAST_CHANCE
        sides = {relation: (relation in GOVERNORS) == heads_last for relation in REMOTENESS}
        sides = {relation: side for relation, side in sides.items() if relation not in UNRULY}
    for family in FAMILIES:
        if family[0] not in sides and random.random() < MOVING_CHANCE:
            offsets = [n - w.head for t in trees for n, w in enumerate(t) if w.relation in family]
            sides |= dict.fromkeys(family, bool(np.sign(offsets).sum() < 0))
    fused = {relation for kind in FUSIBLE if random.random() < FUSING_CHANCE for relation in kind}
    dropped = {relation for relation in ("det", "cop") if random.random() < DROPPING_CHANCE}
    if random.random() < CASELESS_CHANCE:
        trees = [[word._replace(form=word.form.lower()) for word in tree] for tree in trees]
    trees = [_fused(_rearranged(tree, sides, dropped), fused) for tree in trees]
    if random.random() < SPLITTING_CHANCE[sides.get("case", False)]:
        for _ in range(random.integers(1, 3)):
            endings = _endings(trees)
            trees = [_split(tree, endings) for tree in trees]
    return trees


def _rearranged(tree: Tree, on_right: dict[str, bool], dropped: set[str]) -> Tree:
    """The words of one token stay together, so a tree that has such tokens keeps their places."""
    children: dict[int, list[int]] = {place: [] for place in range(ROOT, len(tree))}
    for place, word in enumerate(tree):
        children[word.head].append(place)
    bound = {p + step for p, word in enumerate(tree) if not word.form for step in (-1, 0)}

    def remoteness(place: int) -> int:
        relation = tree[place].relation
        return REMOTENESS.get(relation, -1 if relation in ("flat", "fixed") else len(FAMILIES))

    def phrase(head: int) -> list[int]:
        sides: tuple[list[int], list[int]] = [], []  # each from the head outwards
        moved = []
        for child in sorted(children[head], key=lambda child: abs(child - head)):
            relation, is_right = tree[child].relation, child > head
            if relation in dropped and not children[child] and child not in bound:
                continue
            stays = child in bound or on_right.get(relation, is_right) == is_right
            (sides[is_right] if stays else moved).append(child)
        for child in moved:
            side = sides[child < head]
            farther = (n for n, other in enumerate(side) if remoteness(other) > remoteness(child))
            side.insert(next(farther, len(side)), child)
        members = [*reversed(sides[0]), head, *sides[1]]
        return [p for member in members for p in ([head] if member == head else phrase(member))]

    order = [place for root in children[ROOT] for place in phrase(root)]
    places = {old: new for new, old in enumerate(order)} | {ROOT: ROOT}
    return [tree[old]._replace(head=places[tree[old].head]) for old in order]


def _endings(trees: list[Tree]) -> set[tuple[str, str]]:
    """Endings that are common for a part of speech, and seldom found on the other."""
    counts = Counter(
        (word.tag, word.form[-length:])
        for tree in trees
        for word in tree
        for length in (1, 2, 3)
        if word.tag in SPLIT_OFF and len(word.form) > length
    )
    least, totals = sum(map(len, trees)) / 400, Counter()
    for (_, ending), count in counts.items():
        totals[ending] += count
    return {key for key, count in counts.items() if count > max(least, 0.8 * totals[key[1]])}


def _split(tree: Tree, endings: set[tuple[str, str]]) -> Tree:
    """Such an ending becomes a particle."""
    words, places = [], {ROOT: ROOT}
    for place, word in enumerate(tree):
        places[place] = len(words)
        fitting = (n for n in (3, 2, 1) if (word.tag, word.form[-n:]) in endings)
        length = next((n for n in fitting if n < len(word.form)), 0)
        if length and all(following.form for following in tree[place + 1 : place + 2]):
            tag, relation = SPLIT_OFF[word.tag]
            particle = Word(word.form[-length:], tag, place, relation)
            words += [word._replace(form=word.form[:-length]), particle]
        else:
            words.append(word)
    return [word._replace(head=places[word.head]) for word in words]


def _fused(tree: Tree, relations: set[str]) -> Tree:
    """Such a word becomes an affix of its neighbour on the side of its head."""
    tree, first = list(tree), 0
    for place in range(1, len(tree)):
        before, word = tree[place - 1], tree[place]
        is_prefix = before.relation in relations and before.head >= place
        is_suffix = word.relation in relations and word.head < place
        if (is_prefix or is_suffix) and "PUNCT" not in (before.tag, word.tag):
            tree[first] = tree[first]._replace(form=tree[first].form + word.form.lower())
            tree[place] = word._replace(form="")
        elif word.form:
            first = place
    return tree
