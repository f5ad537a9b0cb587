"""The default learner, and the commands that must answer at once."""

import ullgram

ONE_BOOK = "anna-sewell_black-beauty.txt"


def run(bench):
    books = bench.data / "books"
    ullgram.learn_grammar(books / ONE_BOOK)  # so that the kernels are compiled
    bench.command("--help", "--help")
    bench.command("demo", "demo")
    for name, text in (("one book", books / ONE_BOOK), ("books", books)):
        bench.command(f"learn, {name}", "learn", text, "-o", "dict")
        bench.call(
            f"learn_dictionary, {name}", ullgram.learn_dictionary, text, bench.scratch / "api"
        )
    bench.command("learn --preset fast, books", "learn", books, "-o", "dict", "--preset", "fast")
