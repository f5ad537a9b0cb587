"""The tables of docs/trees.md: python tools/trees.py DATA REFEREE OUT [NAME ...]

A NAME is a language of DATA/languages, learned from its text and some of its trees, or `ewt`,
learned from that treebank alone. REFEREE is the program that scores. Grammars are kept in OUT,
and one that is there already is not learned again.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

from udtools import udeval

from ullgram import Settings, compile_grammar, format_grammar, learn_grammar, read_grammar

LANGUAGES = ["cs", "de", "en", "fr", "hu", "id", "ja", "ko", "ru"]


def output(*command):
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


def task(name):
    """The inputs, the changes to the settings, and the test file."""
    if name == "ewt":
        folder = ARGUMENTS.data / "ud"
        return [folder / "en_ewt-ud-train.conllu"], {}, folder / "en_ewt-ud-test.conllu"
    folder = ARGUMENTS.data / "languages" / name
    priors = ARGUMENTS.priors.glob("without-*.npz") if ARGUMENTS.priors else ()
    changes = next(({"taught.prior": x} for x in priors if name in x.stem.split("-")), {})
    return [folder / "text.txt.gz", folder / ARGUMENTS.trees], changes, folder / "test.conllu"


def f1(engine, grammar, test):
    referee = sys.executable, ARGUMENTS.referee
    if engine == "link-parser":
        compile_grammar(read_grammar(grammar), dictionary := grammar.with_suffix(""))
        return output(*referee, dictionary, test).splitlines()[-1]
    lines, parses = grammar.with_suffix(".txt"), grammar.with_suffix(".jsonl")
    lines.write_text(output(*referee, "--text", test), "utf-8")
    parse = sys.executable, "-m", "ullgram", "parse", grammar, "--engine", engine
    parses.write_text(output(*parse, "-i", lines, "--layout", "lines", "-f", "jsonl"), "utf-8")
    return output(*referee, "--parses", parses, test).splitlines()[-1]


def attachments(grammar, test):
    parses = grammar.with_suffix(".conllu")
    output(sys.executable, "-m", "ullgram", "parse", grammar, "-i", test, "-o", parses)
    scores = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in (test, parses)))
    return "  ".join(f"{name} {100 * scores[name].f1:.1f}" for name in ("UAS", "LAS", "UPOS"))


def main():
    print("                    corpus   sents  links      P      R     F1 failed  nulls sampled")
    ARGUMENTS.out.mkdir(parents=True, exist_ok=True)
    for name in ARGUMENTS.names or LANGUAGES:
        inputs, changes, test = task(name)
        grammar = ARGUMENTS.out / f"{name}-{inputs[-1].stem}.ulg"
        if not grammar.exists():
            began = time.process_time()
            learned = learn_grammar(inputs, Settings(changes=changes))
            grammar.write_text(format_grammar(learned), "utf-8")
            print(f"{name:4} learned in {time.process_time() - began:.0f} s of CPU", flush=True)
        for engine in ARGUMENTS.engine or ["builtin", "link-parser"]:
            print(f"{name:4} {engine:14} {f1(engine, grammar, test)}", flush=True)
        if name == "ewt":
            print(f"{name:4} udeval         {attachments(grammar, test)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "data", "referee", "out":
        parser.add_argument(name, type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--trees", default="train-100.conllu", help="in each language's folder")
    parser.add_argument("--priors", type=Path, help="as for tools/quality.py")
    parser.add_argument("--engine", action="append", choices=["builtin", "link-parser"])
    ARGUMENTS = parser.parse_args()
    main()
