"""Universal Dependencies trees, and the same trees with function words as heads."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ullgram.corpus.tokeniser import fold_quotes, is_punctuation
from ullgram.files import read_text

ROOT = -1
AUXILIARIES = ("aux", "cop")
GOVERNORS = ("case", "mark", *AUXILIARIES)  # function words that Link Grammar makes heads
OF_THE_CLAUSE = ("nsubj", "csubj", "expl", "parataxis", "discourse", "vocative", "dislocated")


class Word(NamedTuple):
    form: str  # empty if it is spelled as part of the word before it
    tag: str
    head: int
    relation: str


class Sentence(NamedTuple):
    """Tokens as raw text has them. Tags and heads leave out the punctuation marks."""

    tokens: list[str]
    tags: list[str]
    heads: tuple[list[int], list[int]]  # function, then content; counted from 1, with 0 the root


Tree = list[Word]


def read_trees(path: Path) -> Iterator[Tree]:
    for block in read_text(path).strip().split("\n\n"):
        tree, spelled = [], {}
        for line in block.splitlines():
            if line.startswith("#"):
                continue
            number, form, _, tag, _, _, head, relation, *_ = line.split("\t")
            form = fold_quotes(form.replace(" ", ""))
            if "-" in number:
                first, last = map(int, number.split("-"))
                spelled |= dict.fromkeys(range(first, last + 1), "") | {first: form}
            elif number.isdigit():
                form = spelled.get(int(number), form)
                tree.append(Word(form, tag, int(head) - 1, relation.partition(":")[0]))
        yield tree


def function_heads(tree: Tree) -> list[int]:
    """Each word's governors are stacked on it, nearest first; the last stands for the phrase."""
    stacks = [[place] for place in range(len(tree))]
    for place, word in enumerate(tree):
        if word.relation in GOVERNORS and word.head != ROOT:
            stacks[word.head].append(place)
    for place, stack in enumerate(stacks):
        stack.sort(key=lambda member: abs(member - place))

    def top(place: int) -> int:
        return place if len(stacks[place]) == 1 else top(stacks[place][-1])

    heads, chain_ends = [ROOT] * len(tree), {}
    for place, (_, _, head, relation) in enumerate(tree):
        if head == ROOT:
            continue
        stack = stacks[head]
        auxiliaries = [member for member in stack[1:] if tree[member].relation in AUXILIARIES]
        if relation in GOVERNORS:
            below = stack[stack.index(place) - 1]
            heads[below if below == head else top(below)] = place
            continue
        if relation in ("conj", "flat", "fixed") and place > head:
            chosen = chain_ends.get((head, relation), top(head) if relation == "conj" else head)
            chain_ends[head, relation] = top(place)
        elif relation == "cc":
            chosen = top(head)
        elif relation in OF_THE_CLAUSE and auxiliaries:
            chosen = auxiliaries[-1]
        else:
            passed = [member for member in stack if (member - place) * (member - head) < 0]
            chosen = passed[-1] if passed else head
        heads[top(place)] = chosen
    return heads


def link_grammar_heads(tree: Tree, conj=True, subj=True) -> list[int]:
    """Function heads, with two more habits of Link Grammar's English dictionary."""
    heads, tops = function_heads(tree), list(range(len(tree)))
    for place, word in enumerate(tree):
        while (above := heads[tops[place]]) != ROOT and tree[above].relation in GOVERNORS:
            if place not in _ancestors(above, [word.head for word in tree]):
                break
            tops[place] = above
    subjects = {w.head: p for p, w in enumerate(tree) if w.relation in ("nsubj", "expl") and p < heads[tops[p]]}
    before = list(heads)
    # A conjunction heads the two things that it joins, unless they are clauses.
    for place, (_, _, second, relation) in enumerate(tree):
        if conj and relation == "cc" and tree[second].relation == "conj" and second not in subjects:
            last = tops[second]
            first = before[last]
            if first == ROOT or not first < place < last or heads[last] != first or heads[place] != last:
                continue
            heads[place], heads[first], heads[last] = heads[first], place, place
            if (subject := subjects.get(tree[second].head)) is not None and heads[tops[subject]] == first:
                for other in range(tops[subject] + 1):
                    if heads[other] == first:
                        heads[other] = place
    # What comes before a clause's subject links to that, and not to the verb.
    for subject in subjects.values() if subj else ():
        subject = tops[subject]
        while heads[subject] != ROOT and tree[heads[subject]].relation == "cc" and before[subject] != heads[subject] and tree[tree[heads[subject]].head].head in [p for p in subjects.values()]:
            subject = heads[subject]
        verb = heads[subject]
        if verb < subject:
            continue
        for other in range(subject):
            if heads[other] == verb:
                heads[other] = subject
        if ROOT < heads[verb] < subject:
            heads[subject], heads[verb] = heads[verb], subject
    return heads


def as_sentence(tree: Tree) -> Sentence:
    members = defaultdict(list)  # the words of each token, by its first
    for place, word in enumerate(tree):
        members[place if word.form else next(reversed(members), 0)].append(place)
    tokens = [tree[first].form for first in members]
    groups = [group for first, group in members.items() if not is_punctuation(tree[first].form)]
    content = [word.head for word in tree]
    tags = [tree[min(group, key=lambda p: len(_ancestors(p, content)))].tag for group in groups]
    return Sentence(tokens, tags, tuple(_merged(h, groups) for h in (function_heads(tree), content, link_grammar_heads(tree), link_grammar_heads(tree, subj=False), link_grammar_heads(tree, conj=False))))


def projective(heads: list[int]) -> list[int]:
    """Lift links that cross others, shortest first, and leave a single root."""
    root = heads.index(0) + 1
    heads = [0, *(head or (0 if word == root else root) for word, head in enumerate(heads, 1))]

    def covers_stranger(word: int) -> bool:
        """Whether a word under the link does not descend from its head."""
        low, high = sorted((word, heads[word]))
        for other in range(low + 1, high):
            while other and other != heads[word]:
                other = heads[other]
            if not other:
                return True
        return False

    while lifted := [w for w in range(1, len(heads)) if heads[w] and covers_stranger(w)]:
        word = min(lifted, key=lambda word: abs(word - heads[word]))
        heads[word] = heads[heads[word]]
    return heads[1:]


def _ancestors(place: int, heads: list[int]) -> list[int]:
    found = []
    while (place := heads[place]) != ROOT:
        found.append(place)
    return found


def _merged(heads: list[int], groups: list[list[int]]) -> list[int]:
    """A group of words hangs where its highest does. Words in no group are passed over."""
    number_of = {place: number for number, group in enumerate(groups, 1) for place in group}
    highest = (min((_ancestors(place, heads) for place in group), key=len) for group in groups)
    return [next((number_of[p] for p in above if p in number_of), 0) for above in highest]
