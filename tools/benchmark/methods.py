"""The published methods: their stages on the books, and their commands."""

from pathlib import Path

from ullgram.learn import Run, Settings, Source, load_sections, stage_names
from ullgram.learn.contract import check_stage
from ullgram.learn.published.similarity import Measure
from ullgram.learn.published.trimming import trimmed

SWEEP = """
inputs = "books.ulm"
corpora = "small.ull"
preset = "mst-discrim"
set = { compile.unknown = "ranked" }
vary = { discrim.cut = [0.5, 0.65, 0.75] }
"""
GROUPS = Path(__file__).resolve().parents[1] / "published" / "word-groups.txt"
WARMED = ("mpg", "discrim", "majority", "ale", "wordspace", "probability-jaccard")


def run(bench):
    for name in WARMED:
        check_stage(name)  # compiles the kernels
    for parser in ("mpg", "mst"):
        name = f"matrix count, books: pairs, MI, {parser.upper()} parses and sections"
        books = bench.data / "books"
        bench.command(name, "matrix", "count", books, "-o", "books.ulm", "--parser", parser)
    commands(bench)
    stages(bench, load_sections(bench.scratch / "books.ulm"))


def stages(bench, sections):
    rows = sections.commonest(2000)
    for name in stage_names("measure"):
        bench.call(
            f"2,000 words, all pairs, untrimmed: {name}", Measure(name), sections.counts, rows, rows
        )
    mini_sized = trimmed(sections, "huge")
    size = f"{len(mini_sized.numbers):,} words, {mini_sized.counts.nnz:,} sections"
    clustering = Run(Source(mini_sized), Settings(changes={"clusterer": "discrim"}))
    bench.call(f"discrim, {size}", clustering.get, "clustering")


def commands(bench):
    small, parses = bench.data / "test" / "ull-silver-short.txt", bench.data / "parses"
    small_parses = bench.data / "ull" / "CDS-LG-English-clean.ull"
    (bench.scratch / "small.ull").write_bytes(small_parses.read_bytes())
    (bench.scratch / "sweep.toml").write_text(SWEEP)
    for name, *arguments in [
        ("learn --preset ull-ale, parses", "learn", parses, "-o", "ale", "--preset=ull-ale"),
        ("learn --preset mst-discrim, small", "learn", small, "-o", "a", "--preset=mst-discrim"),
        ("the same, books' matrix", "learn", "books.ulm", "-o", "b", "--preset=mst-discrim"),
        ("sweep, 3 variants of that", "sweep", "sweep.toml", "-o", "sweep"),
        ("matrix count, small", "matrix", "count", small, "-o", "small.ulm", "--parser=mst"),
        ("matrix neighbours, small", "matrix", "neighbours", "small.ulm", "the"),
        ("matrix neighbours, books", "matrix", "neighbours", "books.ulm", "the"),
        ("matrix summary, books", "matrix", "summary", "books.ulm"),
        ("matrix pairs, books", "matrix", "pairs", "books.ulm"),
        ("matrix separation, books", "matrix", "separation", "books.ulm", GROUPS),
        ("matrix components, books", "matrix", "components", "books.ulm", "--trim=mini"),
        ("wordspace build, small", "wordspace", "build", small, "-o", "small.ulw"),
        ("wordspace build, books", "wordspace", "build", bench.data / "books", "-o", "books.ulw"),
        ("wordspace words, books", "wordspace", "words", "books.ulw", "suit NOT coat"),
        ("wordspace documents, books", "wordspace", "documents", "books.ulw", "suit"),
        ("wordspace senses, books", "wordspace", "senses", "books.ulw", "suit"),
    ]:
        bench.command(name, *arguments)
