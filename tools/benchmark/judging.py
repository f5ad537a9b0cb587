"""judge, and generate by probability. The first row also fills the cache."""

from ullgram import Judge


def run(bench):
    book = bench.data / "books/frances-hodgson-burnett_the-secret-garden.txt"
    bench.command("generate 1,000 of `english`, first time", "generate", "english", "-n1000")
    bench.command("generate 1,000 of `english`", "generate", "english", "-n1000")
    bench.command("generate 1,000 of 20 tokens", "generate", "english", "-n1000", "--lengths=20")
    bench.command("judge a sentence", "judge", "english", "She is happy very.")
    bench.command("judge a book", "judge", "english", "-i", book, "-f", "jsonl")
    bench.command("judge 6,700 pairs", "judge", "english", "--pairs", bench.data / "blimp.tsv")
    bench.command("rank by perplexity, a book", "compare", "english", "-c", book, "--perplexity")
    judge = bench.call("Judge, loading `english`", Judge, "english")
    lines = (bench.data / "test/dev.txt").read_text("utf-8").splitlines()
    bench.call("Judge.judge_all, `dev`", lambda: list(judge.judge_all(lines)))
