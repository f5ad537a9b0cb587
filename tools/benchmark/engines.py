"""The built-in parser beside link-parser, with the shipped English grammar on whole books."""

import os

import ullgram
from ullgram.evaluate.corpora import load_corpora

SMALL = ["anna-sewell_black-beauty.txt"]
LARGE = ["bram-stoker_dracula.txt", "leo-tolstoy_anna-karenina_constance-garnett.txt"]


def run(bench):
    os.environ["ULLGRAM_CACHE"] = str(bench.scratch / "cache")
    sentence = "The dog chased a cat."
    for engine in "builtin", "link-parser":
        for when in "the first time", "again":
            name = f"parse a sentence, {engine}, {when}"
            bench.command(name, "parse", "english", sentence, "--engine", engine)

    for names, engines in (SMALL, ("builtin", "link-parser")), (LARGE, ("builtin",)):
        books = [bench.data / "books" / name for name in names]
        texts = [each.text for corpus in load_corpora(books) for each in corpus.sentences]
        words = sum(len(text.split()) for text in texts)
        for engine in engines:
            arguments = "parse", "english", *(f"-i{book}" for book in books), "--engine", engine
            for workers in (1, 2) if names is LARGE else (1,):
                name = f"parse {words:,} words, {engine}, --workers {workers}"
                bench.command(name, *arguments, "-o", "out.ull", "--workers", workers)
            with ullgram.using_workers(1):
                settings = ullgram.ParseSettings(engine=engine)
                name = f"parse_sentences, {words:,} words, {engine}, one worker"
                bench.call(
                    name, lambda t=texts, s=settings: list(ullgram.parse_sentences("english", t, s))
                )

    words = [word for word in " ".join(texts).split() if word.isalpha()]
    for length in 60, 120, 240:
        (bench.scratch / "long.txt").write_text(" ".join(words[1000 : 1000 + length]), "utf-8")
        bench.command(f"parse one sentence of {length} words", "parse", "english", "-i", "long.txt")
