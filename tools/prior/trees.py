"""Universal Dependencies trees, and the same trees under other conventions of heads."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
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
    heads: tuple[list[int], ...]  # by convention; counted from 1, with 0 the root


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


def link_grammar_heads(tree: Tree) -> list[int]:
    """Function heads, with three more habits of Link Grammar's English dictionary."""
    heads, roles = function_heads(tree), [word.relation for word in tree]
    for place in range(len(tree)):
        content = place  # a governor plays the role of the phrase that it stands for
        while tree[content].relation in GOVERNORS and tree[content].head != ROOT:
            content = tree[content].head
        above = heads[place]
        is_below = above != ROOT and tree[above].relation in GOVERNORS
        is_below = is_below and tree[above].head == content
        roles[place] = "complement" if is_below else tree[content].relation
    _adverbs_to_auxiliaries(tree, heads)
    _conjunctions_as_heads(tree, heads, roles)
    _clauses_by_subjects(tree, heads, roles)
    return heads


def _adverbs_to_auxiliaries(tree: Tree, heads: list[int]) -> None:
    """As in "will not go" and "is also a dog", but not "will soon go" or "is very old"."""
    for place, (before, word) in enumerate(pairwise(tree), 1):
        if (
            word.relation == "advmod"
            and before.relation in AUXILIARIES
            and before.head == word.head
        ):
            after_copula = before.relation == "cop" and tree[word.head].tag != "ADJ"
            if word.tag == "PART" or after_copula:
                heads[place] = place - 1


def _conjunctions_as_heads(tree: Tree, heads: list[int], roles: list[str]) -> None:
    """A conjunction heads the two things that it joins, unless they are clauses."""
    for place in range(len(tree)):
        last = heads[place]
        if roles[place] != "cc" or last < place or roles[last] != "conj":
            continue
        first = heads[last]
        if tree[first].relation in GOVERNORS and tree[last].relation not in GOVERNORS:
            first = tree[first].head  # "in cats and dogs" joins the nouns
        if not ROOT < first < place or _subject_of(last, heads, roles) is not None:
            continue
        subject = _subject_of(first, heads, roles)
        for shared in range(0 if subject is None else subject + 1):
            heads[shared] = place if heads[shared] == first else heads[shared]
        heads[place], heads[first], heads[last] = heads[first], place, place
        roles[place], roles[first] = roles[first], "conj"


def _clauses_by_subjects(tree: Tree, heads: list[int], roles: list[str]) -> None:
    """What comes before a clause's subject links to that, and not to the verb."""
    for verb in range(len(tree)):
        if (subject := _subject_of(verb, heads, roles)) is None:
            continue
        openers = [place for place in range(subject) if heads[place] == verb]
        for opener in openers:
            heads[opener] = subject
        if ROOT < heads[verb] < subject:
            heads[subject], heads[verb] = heads[verb], subject
            if openers and tree[openers[0]].tag in ("PRON", "CCONJ"):  # "the dog that we saw"
                heads[openers[0]], heads[subject] = heads[subject], openers[0]


def _subject_of(verb: int, heads: list[int], roles: list[str]) -> int | None:
    """Only one that comes before the verb."""
    subjects = (p for p in range(verb) if heads[p] == verb and roles[p] in ("nsubj", "expl"))
    return max(subjects, default=None)


def as_sentence(tree: Tree) -> Sentence:
    members = defaultdict(list)  # the words of each token, by its first
    for place, word in enumerate(tree):
        members[place if word.form else next(reversed(members), 0)].append(place)
    tokens = [tree[first].form for first in members]
    groups = [group for first, group in members.items() if not is_punctuation(tree[first].form)]
    content = [word.head for word in tree]
    tags = [tree[min(group, key=lambda p: len(_ancestors(p, content)))].tag for group in groups]
    conventions = function_heads(tree), content, link_grammar_heads(tree)
    return Sentence(tokens, tags, tuple(_merged(heads, groups) for heads in conventions))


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
