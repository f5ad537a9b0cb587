"""The default learner, and the commands that must answer at once."""

import ullgram

ONE_BOOK = "anna-sewell_black-beauty.txt"


def run(bench):
    books = bench.data / "books"
    ullgram.learn_grammar(books / ONE_BOOK)  # so that the kernels are compiled
    bench.command("--help", "--help")
    bench.command("demo", "demo")
    korean = bench.data / "languages/ko/text.txt.gz"  # the slowest of the nine
    for name, text in ("one book", books / ONE_BOOK), ("a million words of Korean", korean):
        bench.command(f"learn, {name}", "learn", text, "-o", "dict")
    bench.call(
        "learn_dictionary, one book",
        ullgram.learn_dictionary,
        books / ONE_BOOK,
        bench.scratch / "api",
    )
    bench.command("learn, books", "learn", books, "-o", "dict")
    bench.command("learn --preset fast, Korean", "learn", korean, "-o", "dict", "--preset", "fast")
