"""extend, on a small text, a million words and all the English text."""

from ullgram.extending import extend_dictionary

WORDS = 1_000_000


def run(bench):
    lines, words = [], 0
    for book in sorted((bench.data / "books").glob("*.txt")):
        for line in book.read_text("utf-8").splitlines():
            if words < WORDS:
                lines.append(line)
                words += len(line.split())
    million = bench.scratch / "million.txt"
    million.write_text("\n".join(lines), "utf-8")
    small, everything = bench.data / "test/dev.txt", (bench.data / "books", bench.data / "modern")
    bench.command("extend `en`, `dev`", "extend", "en", small, "-o", "small")
    bench.command("extend `en`, a million words", "extend", "en", million, "-o", "million")
    bench.command("extend `en`, books and `modern`", "extend", "en", *everything, "-o", "all")
    bench.call(
        "extend_dictionary, `en`, `dev`", extend_dictionary, "en", small, bench.scratch / "api"
    )
