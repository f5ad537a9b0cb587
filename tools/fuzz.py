"""Fuzz a reader with atheris: python tools/fuzz.py ulg|dict|ull|conllu [LIBFUZZER OPTIONS]

A reader may refuse its input with an UllgramError. Any other error, a result that does not read
back, or ten seconds on one input stops the run, and leaves that input in the working folder.
Without options, the run lasts two minutes.
"""

import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ullgram", "lark.lexer", "lark.parsers"]):
    from ullgram import compiler
    from ullgram.corpus import formats
    from ullgram.errors import UllgramError
    from ullgram.grammar import format_grammar, parse_grammar, read_grammar, syntax

ROOT = Path(__file__).parent.parent
PARSERS = {}
DICTIONARY = """#define max-disjunct-cost 3.5;
<m>: {@A-} & (hBx*+ or [C$]0.5) & [[D+]];  % a comment
LEFT-WALL a.n "b:c" d_e /fuzzed/words: <m> or (A+ ^ Bx-) or [A+ & D-]tag or () or [];
<UNKNOWN-WORD>.v: a.n and C-; LENGTH-LIMIT-2: A+ & D+;
#include "/fuzzed/more"
"""
ULL = "the dog@a [ran] .\n0 ###LEFT-WALL### 2 dog@a\n1 the 2 dog@a 0.5\n\nb c\n0 b 1 c\n"
CONLLU = """# text = du chat
# links = DEPS
1-2 du _ _ _ _ _ _ _ _
1 de de ADP _ _ 3 case 3:case _
2 le le DET _ _ 3 det 3:det|0:W _
2.1 x _ _ _ _ _ _ _ _
3 chat chat NOUN _ _ 0 root 0:root SpaceAfter=No
"""


class LatestBuilder:
    """Passes Lark's calls on, so that one parser serves every input: building it is slow."""

    def __getattr__(self, name):
        getattr(self.builder, name)
        return lambda *children: getattr(self.builder, name)(*children)


def reused_parser(make, source, transformer, **options):
    latest, parser = PARSERS.get(source) or (LatestBuilder(), None)
    latest.builder = transformer
    PARSERS[source] = latest, parser or make(source, transformer=latest, **options)
    return PARSERS[source][1]


def tabbed(text):
    return "".join(x if x[0] == "#" else x.replace(" ", "\t") for x in text.splitlines(True))


def try_grammar(data, folder):
    (folder / "g.ulg").write_bytes(data)
    grammar = read_grammar(folder / "g.ulg")
    compiler.check_dictionary(folder / "g.ulg")
    compiler.compile_grammar(grammar, folder / "db", compiler.CompileSettings("sqlite", "mi"))
    compiler.compile_grammar(grammar, folder / "text")
    try:
        assert parse_grammar(format_grammar(grammar)) == grammar
        compiler.read_dictionary(folder / "text")
    except UllgramError as error:
        raise AssertionError("the output does not read back") from error


def try_dictionary(data, folder):
    files = {"4.0.dict": data, "words": b"p.v q\n", "more": b"r: <m>;"}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    dictionary = compiler.read_dictionary(folder)
    compiler.check_dictionary(folder)
    compiler.look_up(dictionary, "a")
    text = format_grammar(compiler.import_dictionary(dictionary))
    try:
        parse_grammar(text)
    except UllgramError as error:
        raise AssertionError("the imported grammar does not read") from error


def try_parses(suffix, data, folder):
    for sentence in formats.parses_in(data.decode(errors="replace"), f"fuzzed{suffix}"):
        assert all(0 <= link.left < link.right <= len(sentence.spans) for link in sentence.links)
        formats.format_ull(sentence)
        formats.format_conllu(sentence)


GRAMMARS = [ROOT / "tests/grammar/version-1.ulg", ROOT / "grammars/tiny.ulg"]
READERS = {
    "ulg": (try_grammar, [path.read_text("utf-8") for path in GRAMMARS]),
    "dict": (try_dictionary, [DICTIONARY, '"a" b: (A+ & B-) or [A-]1.5; c: {B+} & {@A-};']),
    "ull": (partial(try_parses, ".ull"), [ULL]),
    "conllu": (partial(try_parses, ".conllu"), [tabbed(CONLLU)]),
}


def main(reader=None, *options):
    if reader not in READERS:
        sys.exit(__doc__)
    attempt, seeds = READERS[reader]
    scratch = Path(tempfile.mkdtemp(prefix="ullgram-fuzz-"))  # libFuzzer never returns
    inputs, folder = scratch / "inputs", scratch / "fuzzed"
    inputs.mkdir()
    folder.mkdir()
    for number, seed in enumerate(seeds):
        (inputs / str(number)).write_text(seed, "utf-8")
    words = {word.encode() for seed in seeds for word in seed.split()} | {"é".encode(), b"9" * 30}
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in sorted(words))
    (scratch / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    syntax.Lark = partial(reused_parser, syntax.Lark)

    def run(data):
        with suppress(UllgramError):
            attempt(data, folder)

    usual = ["-max_total_time=120", "-timeout=10", "-max_len=2000", f"-dict={scratch / 'words'}"]
    atheris.Setup([sys.argv[0], *usual, *options, str(inputs)], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
