"""generate, language, calibrate and round-trip; learning from generated text and from parses."""

from ullgram.calibrate import (
    RANDOM_PRESETS,
    calibrate,
    compare_languages,
    generate_sentences,
    measure_ambiguity,
    random_grammar,
    round_trip,
)


def run(bench):
    command, ud = bench.command, bench.data / "ud"
    command("generate 100 sentences of `fragment`", "generate", "fragment")
    command("generate 20,000 sentences", "generate", "fragment", "-n2000", "-o", "large.txt")
    command(
        "generate 2,000 by cost", "generate", "fragment", "-n200", "--method=cost", "-osmall.txt"
    )
    command(
        "generate all 8,476 to length 4", "generate", "fragment", "--method=all", "--lengths=1-4"
    )
    command("learn from 20,000 generated sentences", "learn", "large.txt", "-o", "exact")
    command("language compare, `tiny` with itself", "language", "compare", "tiny", "tiny")
    command("language compare, learned `fragment`", "language", "compare", "exact", "fragment")
    for preset in "unambiguous", "mixed":
        command(f"language random `{preset}`", "language", "random", preset)
    command("calibrate `verb-final`", "calibrate")
    command("calibrate, a curve of 3 sizes", "calibrate", "--sizes=30,100,300", "--plot=curve.svg")
    command("round-trip, 2,000 sentences", "round-trip", "fragment", "small.txt")
    command("round-trip, 20,000 sentences", "round-trip", "fragment", "large.txt")
    command("learn from CoNLL-U, 12,480 tokens", "learn", ud / "de_gsd-ud-dev.conllu", "-o", "de")
    command("learn from `.ull`, 766,307 tokens", "learn", bench.data / "parses", "-o", "senses")
    command("the same, `verbatim`", "learn", bench.data / "parses", "-okept", "--preset=verbatim")

    bench.call("generate_sentences, 1,000", lambda: list(generate_sentences("fragment")))
    grammar = bench.call("random_grammar, `senses`", random_grammar, RANDOM_PRESETS["senses"])
    bench.call("measure_ambiguity", measure_ambiguity, grammar)
    bench.call("compare_languages, `verb-final`", compare_languages, "verb-final", "verb-final")
    bench.call("calibrate, `tiny`", calibrate, "tiny")
    bench.call("round_trip, 2,000 sentences", round_trip, "fragment", bench.scratch / "small.txt")
