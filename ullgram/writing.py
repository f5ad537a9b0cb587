"""Parses a whole corpus straight into the text of a parse file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ullgram.corpus.sentence import Sentence, text_to_parse
from ullgram.files import StrPath
from ullgram.garbage import gc_paused
from ullgram.linkparser import format_result
from ullgram.parallel import on_cluster, worker_count
from ullgram.parser.results import ParseResult, ParseSettings, Text
from ullgram.parsing import Parser, engine_for, parse_sentences

SHARD_SENTENCES = 500
SAMPLED = "sampled"


class Written(NamedTuple):
    """Some consecutive sentences."""

    text: str
    outcomes: Counter[str]  # by status, and `SAMPLED`


@contextmanager
def written_parses(
    dictionary: StrPath,
    sentences: Sequence[Sentence],
    settings: ParseSettings,
    form: str,
    width: int | None = None,
) -> Iterator[tuple[Iterable[Written], int]]:
    """Gives the output in parts, and their number. Sentences that have tokens keep them.

    Spelling out a parse takes as long as finding it, and threads cannot share that work. So on
    several cores, the built-in parser's shards go to processes that do both.
    """
    is_builtin = engine_for(dictionary, settings) == "builtin"
    # Only the built-in parser can be held to the given tokens.
    texts: list[Text] = [
        s.tokens if is_builtin and s.spans else text_to_parse(s) for s in sentences
    ]

    def written(results: Iterable[ParseResult], first: int) -> Written:
        blocks, outcomes = [], Counter[str]()
        for index, result in enumerate(results, first):
            blocks.append(format_result(result, form, width, index + 1, sentences[index]))
            outcomes[result.status] += 1
            outcomes[SAMPLED] += result.sampled
        return Written("".join(blocks), outcomes)

    shards = -(-len(texts) // SHARD_SENTENCES)
    workers = min(worker_count(), shards)
    if is_builtin and shards > 1 and not on_cluster():
        from ullgram.forking import can_fork, map_forked

        parser = Parser(dictionary, settings, workers=1)

        @gc_paused()
        def write_shard(number: int) -> Written:
            first = number * SHARD_SENTENCES
            return written(parser.parse_all(texts[first : first + SHARD_SENTENCES]), first)

        if workers == 1:
            yield map(write_shard, range(shards)), shards
            return
        if can_fork():
            parser.parse(texts[0])  # loads the kernels, so that no worker has to
            with map_forked(write_shard, shards, workers) as parts:
                yield parts, shards
            return
    results = parse_sentences(dictionary, texts, settings)
    yield (written([result], index) for index, result in enumerate(results)), len(texts)
