"""compile, check, word and import; and how compiling grows with the grammar."""

from dataclasses import replace

from ullgram.compiler import (
    check_dictionary,
    compile_grammar,
    import_dictionary,
    look_up,
    read_dictionary,
)
from ullgram.grammar import WALL_CLASS, Grammar, Rule, WordClass, format_grammar, read_grammar


def repeated(grammar, times):
    """Copies of the grammar that share only the wall, each with its own words and links."""
    result = replace(grammar, word_classes=[], connector_classes=[])
    wall = WordClass(WALL_CLASS, {}, [])
    for prefix in ["", *(letter * 2 for letter in "qwrtypsdf"[: times - 1])]:
        copy = prefixed(grammar, prefix)
        result.connector_classes += copy.connector_classes
        for word_class in copy.word_classes:
            if word_class.name == prefix + WALL_CLASS:
                wall.rules += word_class.rules
            else:
                result.word_classes.append(word_class)
    result.word_classes.append(wall)
    return result


def prefixed(grammar, prefix):
    def factor(alternatives):
        return [
            each._replace(connectors=[c._replace(name=prefix + c.name) for c in each.connectors])
            for each in alternatives
        ]

    def word_class(old):
        words = {word + prefix: count for word, count in old.words.items() if word.isalnum()}
        rules = [Rule(list(map(factor, rule.factors))) for rule in old.rules]
        return WordClass(prefix + old.name, words or {prefix + "mark": 1}, rules)

    links = [replace(link, name=prefix + link.name) for link in grammar.connector_classes]
    return Grammar(list(map(word_class, grammar.word_classes)), links)


def run(bench):
    large = format_grammar(repeated(read_grammar("english-tuned"), 10))
    (bench.scratch / "large.ulg").write_text(large, "utf-8")
    bench.command("compile `tiny`", "compile", "tiny", "-o", "tiny")
    bench.command("compile `english`", "compile", "english", "-o", "out")
    bench.command("compile `english-tuned`, whole", "compile", "english-tuned", "-o", "whole")
    bench.command("compile ten times `english-tuned`", "compile", "large.ulg", "-o", "large")
    bench.command("compile `english` to SQLite", "compile", "english", "-odb", "--format=sqlite")
    bench.command("check `en`", "check", "en")
    bench.command("check compiled `english`", "check", "out")
    bench.command("word in `en`", "word", "en", "dog")
    bench.command("word in compiled `english`", "word", "out", "saw")
    flat = bench.data / "ull/learned-ale50"
    bench.command("import 101,905 disjuncts", "import", flat, "-o", "flat.ulg")

    english = bench.call("read_grammar, `english`", read_grammar, "english")
    bench.call("compile_grammar, `english`", compile_grammar, english, bench.scratch / "api")
    dictionary = bench.call("read_dictionary, `en`", read_dictionary, "en")
    bench.call("look_up, `en`", look_up, dictionary, "dog")
    bench.call("check_dictionary, `english`", check_dictionary, "english")
    bench.call("import_dictionary, 101,905 disjuncts", import_dictionary, read_dictionary(flat))
