"""parse, evaluate, score and compare, with the shipped English grammar."""

import os
import shutil

from ullgram.corpus.formats import read_parses
from ullgram.evaluate import compare_dictionaries, evaluate_dictionary, score_parses
from ullgram.parsing import parse_sentences


def run(bench):
    gold, silver = (bench.data / f"test/ull-{name}.txt" for name in ("golden", "silver-short"))
    parses = bench.data / "parses/children-books-lg-english.ull"
    small = bench.data / "ull/parses/poc-english-ref/poc_english.txt.ull"
    treebank = bench.data / "ud/en_ewt-ud-test.conllu"
    sentence = "The dog chased a cat."

    for engine in "builtin", "link-parser":  # so that the grammar is in the cache
        bench.command(f"first use, {engine}", "parse", "english", sentence, "--engine", engine)
    bench.command("parse a sentence with `en`", "parse", "en", sentence)
    bench.command("parse 64,562 sentences", "parse", "english", "-i", parses, "-o", "out.ull")
    for workers in (1, 2):
        shutil.rmtree(bench.scratch / "cache/parses", ignore_errors=True)
        name = f"evaluate silver, cold cache, --workers {workers}"
        bench.command(name, "evaluate", "english", silver, "--workers", workers)
    for workers in (1, 2):
        name = f"evaluate silver, warm cache, --workers {workers}"
        bench.command(name, "evaluate", "english", silver, "--workers", workers)
    bench.command("evaluate gold, cold cache", "evaluate", "english", gold)
    bench.command("evaluate a treebank of 2,077 sentences", "evaluate", "english", treebank)
    bench.command("score 88 sentences", "score", small, small)
    bench.command("score 64,562 sentences", "score", "out.ull", parses)
    corpora = ["-c", gold, "-c", silver]
    bench.command("compare, with HTML", "compare", "english", "adjacent", *corpora, "--html=a.html")
    bench.command("compare corpora only", "compare", "english", *corpora, "--corpora-only")
    bench.command("list the corpora", "corpora")

    os.environ["ULLGRAM_CACHE"] = str(bench.scratch / "cache")
    texts = silver.read_text("utf-8").splitlines()
    bench.call("read_parses, 1M lines", lambda: sum(1 for _ in read_parses(parses)))
    for name in ("english", "en"):
        bench.call(f"parse_sentences, silver, `{name}`", list, parse_sentences(name, texts))
    bench.call(
        "evaluate_dictionary, silver, warm cache",
        lambda: evaluate_dictionary("english", silver).as_json(),
    )
    bench.call("compare_dictionaries, gold", compare_dictionaries, ["english", "adjacent"], gold)
    bench.call("score_parses, 64,562 sentences", lambda: score_parses(parses, parses).as_json())
