"""The dependency tree of a linkage, which may have cycles, unlinked words and headless links."""

from heapq import heappop, heappush

from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, UNKNOWN_HEAD, WALL, Sentence
from ullgram.corpus.tokeniser import is_punctuation

MAIN_VERB_LINK = "WV"  # by which Link Grammar's own dictionaries tie the wall to the main verb

# The order in which links are taken into the tree.
FROM_HEAD, UNDIRECTED, TO_HEADED_WORD, AGAINST_HEAD = range(4)


def tree_of(sentence: Sentence) -> tuple[int, ...]:
    """Each token's head, with one root, whose head is 0.

    Links that name their head give the tree as far as they go, and the others hang from the root.
    A fragment depends on the root, and an unlinked word on the word before it. A sentence read
    from CoNLL-U keeps its own heads, with `UNKNOWN_HEAD` where the file has none.
    """
    if sentence.heads or not sentence.spans:
        return sentence.heads
    size = len(sentence.spans)
    if whole := _directed_tree(sentence):
        return whole
    tokens = ["", *sentence.tokens]
    between = [link for link in sentence.links if link.left != WALL]
    headed = {x.right if x.head == HEAD_LEFT else x.left for x in between if x.head}
    steps: list[list[tuple[int, int, int, int]]] = [[] for _ in tokens]
    for left, right, _, side in between:
        for head, word, head_side in ((left, right, HEAD_LEFT), (right, left, HEAD_RIGHT)):
            if side:
                order = FROM_HEAD if side == head_side else AGAINST_HEAD
            else:
                order = TO_HEADED_WORD if word in headed else UNDIRECTED
            steps[head].append((order, right - left, head, word))
    to_wall = {link.right: link.label for link in sentence.links if link.left == WALL}

    def unfitness_as_top(word: int) -> tuple[int, ...]:
        is_mark, is_verb = is_punctuation(tokens[word]), to_wall.get(word) == MAIN_VERB_LINK
        is_alone = not steps[word] and word not in to_wall
        return (
            is_alone,
            word in headed,
            is_mark,
            word not in to_wall,
            not is_verb,
            -len(steps[word]),
        )

    heads = [WALL] + [UNKNOWN_HEAD] * size
    root, *others = sorted(range(1, size + 1), key=unfitness_as_top)
    for top in [root, *others]:
        is_loose_word = not (steps[top] or top in to_wall or is_punctuation(tokens[top]))
        above = WALL if top == root else top - 1 if is_loose_word and top > 1 else root
        waiting = [(FROM_HEAD, 0, above, top)]
        while waiting:
            _, _, head, word = heappop(waiting)
            if heads[word] == UNKNOWN_HEAD:
                heads[word] = head
                for step in steps[word]:
                    heappush(waiting, step)
    return tuple(heads[1:])


def _directed_tree(sentence: Sentence) -> tuple[int, ...]:
    """The heads, if the links are a tree from the wall, with no other top word than marks."""
    spans = sentence.spans
    heads = [WALL] + [UNKNOWN_HEAD] * len(spans)
    if len(sentence.links) != len(spans):
        return ()
    for left, right, _, side in sentence.links:
        if side == HEAD_LEFT or left == WALL:
            heads[right] = left
        elif side == HEAD_RIGHT:
            heads[left] = right
    tops = [link.right for link in sentence.links if link.left == WALL]
    words = [top for top in tops if not is_punctuation(sentence.text[slice(*spans[top - 1])])]
    if UNKNOWN_HEAD in heads or len(words) != 1:
        return ()
    for top in tops:
        heads[top] = WALL if top == words[0] else words[0]
    above = heads
    for _ in range(len(heads).bit_length()):  # each round doubles the steps toward the wall
        above = [above[word] for word in above]
    return () if any(above) else tuple(heads[1:])
