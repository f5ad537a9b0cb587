"""The patterns of `4.0.regex`, which match the same whether they are read as bytes or as text."""

from collections.abc import Iterable, Iterator

from ullgram.compiler.patterns import (
    ASCII_MARKS,
    COMMON_MARKS,
    any_of,
    characters,
    one_of,
    packed,
    spelled,
)
from ullgram.corpus.tokeniser import DASHES, LONG_RUN, MARK, NOTE_SIGNS, is_mark, literal
from ullgram.grammar.model import Shape
from ullgram.grammar.shapes import CAPITAL, DIGIT, HYPHENS
from ullgram.lexicon.vocabulary import Vocabulary

REGEX_BYTES = 2000  # a POSIX build compiles a list of choices in quadratic time

_INNER_MARKS = ["...", "--", *DASHES]
_SHARED_MARKS = rf"(?=[\x00-\xff\u2000-\u20cf]){MARK}"  # those that belong to no one script


def regex_lines(name: str, patterns: Iterable[str], unless: Iterable[str] = ()) -> Iterator[str]:
    for sign, listed in (("!", unless), ("", patterns)):
        escaped = (pattern.replace("/", r"\/") for pattern in listed)
        yield from (f"{name}: {sign}/{pattern}/\n" for pattern in escaped)


def exact_patterns(words: Iterable[str]) -> Iterator[str]:
    return packed("^(<>)$", map(literal, words), REGEX_BYTES)


def capital_patterns(words: Iterable[str]) -> Iterator[str]:
    """For the words with a capital first, and their other letters in either case."""
    choices = (
        literal(word[0].upper()) + spelled(word[1:], any_case=True, in_bytes=True) for word in words
    )
    return packed("^(<>)$", choices, REGEX_BYTES)


def shape_patterns(shape: Shape) -> Iterable[str]:
    """One of these is found in each word that `shape_fits`."""
    match shape.kind:
        case "number":
            return packed("<>", characters(DIGIT), REGEX_BYTES)
        case "capital":
            return packed("^(<>)", characters(CAPITAL), REGEX_BYTES)
        case "hyphen":
            return [f".{any_of(HYPHENS)}."]
        case "mark":
            return exact_patterns([*characters(MARK), "...", "--"])
    return [f".{spelled(shape.ending, in_bytes=True)}$"]


def unsplit_patterns(vocabulary: Vocabulary) -> list[str]:
    """One of these is found in a chunk of several tokens, such as `Paris,`.

    No shape may match that, or the library would also try it unsplit. Every shape repeats these
    patterns, so they leave out the marks of scripts that the grammar does not use.
    """
    own = (word for word in vocabulary.counts if len(word) == 1 and is_mark(word))
    marks = list(map(literal, sorted({*COMMON_MARKS, *characters(_SHARED_MARKS), *own})))
    tokeniser = vocabulary.tokeniser
    prefixes = (spelled(each, any_case=True, in_bytes=True) for each in sorted(tokeniser.prefixes))
    suffixes = (spelled(each, in_bytes=True) for each in sorted(tokeniser.suffixes))
    inside = [
        f".{any_of(_INNER_MARKS)}",
        r".\[[0-9]",
        any_of(COMMON_MARKS) + any_of(NOTE_SIGNS),
        f"{one_of(ASCII_MARKS)}{{{LONG_RUN}}}",
    ]
    return [
        *packed("^(<>).", [*marks, *prefixes], REGEX_BYTES),
        *packed(".(<>)$", [*marks, *suffixes], REGEX_BYTES),
        "|".join(inside),
    ]
