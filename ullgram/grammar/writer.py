"""Writes a Grammar as `.ulg` text that reads back the same."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache

from ullgram.grammar.model import Alternative, Connector, ConnectorClass, Grammar, Target, WordClass

WIDTH = 100

_BARE_NAME = re.compile(r'[^\s"`<>@%&=()\\]+')
_BARE_WORD = re.compile(r'[^\s"%=][^\s"=]*')


def format_grammar(grammar: Grammar) -> str:
    tokeniser = grammar.tokeniser
    blocks = [
        [f"ulg {_version(grammar)}"],
        [f"about {_name(key)} {_string(value)}" for key, value in grammar.about.items()],
        [
            line
            for kind in ("abbreviations", "suffixes", "prefixes")
            for line in _wrapped(kind, map(_word, sorted(getattr(tokeniser, kind))))
        ],
        [
            line
            for rule in grammar.unknown
            for line in _wrapped(
                f"unknown {rule.shape.kind} "
                + (f"{_word(rule.shape.ending)} in" if rule.shape.kind == "ending" else "in"),
                (_counted(_name(name), count) for name, count in rule.classes.items()),
            )
        ],
        *map(_class_lines, grammar.word_classes),
        list(map(_link_line, grammar.connector_classes)),
        [f"sample {_string(sample)}" for sample in grammar.samples],
    ]
    format_connector.cache_clear()
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


@cache
def format_connector(connector: Connector) -> str:
    name = _string(connector.name) if connector.target is Target.WORD else _name(connector.name)
    if connector.target is Target.PART:
        return f"then {name}"
    if connector.target is Target.WORD_CLASS:
        name = f"<{name}>"
    return "@" * connector.multi + name + connector.direction


def _version(grammar: Grammar) -> int:
    """The lowest that can say it all, so that older releases read what they can."""
    classes, links = grammar.word_classes, grammar.connector_classes
    is_new = (
        grammar.samples
        or any(each.parts or each.tag or any(rule.under for rule in each.rules) for each in classes)
        or any(link.length_costs or link.relation for link in links)
    )
    return 2 if is_new else 1


def _link_line(link: ConnectorClass) -> str:
    line = f"link {_name(link.name)}"
    if link.max_length:
        line += f" max {link.max_length}"
    if link.relation:
        line += f" relation {_name(link.relation)}"
    if link.length_costs:
        costs = sorted(link.length_costs.items())
        line += " lengths " + " ".join(f"{length}={_number(cost)}" for length, cost in costs)
    return line


def _class_lines(word_class: WordClass) -> list[str]:
    words = (_counted(_word(word), count) for word, count in word_class.words.items())
    tag = f" tag {_name(word_class.tag)}" if word_class.tag else ""
    lines = [f"class {_name(word_class.name)}{tag}", *_wrapped("  words", words)]
    for rule in word_class.rules:
        if all(rule.factors):  # an empty factor leaves the rule no disjunct
            for place, factor in enumerate(rule.factors):
                lines.append("  and" if place else "  rule")
                lines += map(_alternative_line, factor)
            if rule.under:
                lines += ["  under", *map(_alternative_line, rule.under)]
    for name, alternatives in word_class.parts.items():
        lines += [f"  part {_name(name)}", *map(_alternative_line, alternatives)]
    return lines


def _alternative_line(alternative: Alternative) -> str:
    connectors, count, cost = alternative
    written = list(map(format_connector, connectors))
    if connectors and connectors[-1].target is Target.PART:
        written[-2:] = [" ".join(written[-2:])]
    line = "    " + (" & ".join(written) or "()")
    if count is not None:
        line += f"  count {_number(count)}"
    return line if cost is None else f"{line}  cost {_number(cost)}"


def _wrapped(keyword: str, items: Iterable[str]) -> Iterator[str]:
    line = keyword
    for item in items:
        if len(line) + len(item) >= WIDTH and line != keyword:
            yield line
            line = keyword
        line += " " + item
    if line != keyword:
        yield line


def _counted(item: str, count: float | None) -> str:
    return item if count is None else f"{item}={_number(count)}"


def _number(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def _string(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    if quoted.isprintable():
        return quoted
    return "".join(part if part.isprintable() else json.dumps(part)[1:-1] for part in quoted)


def _word(word: str) -> str:
    return word if _BARE_WORD.fullmatch(word) and word.isprintable() else _string(word)


def _name(name: str) -> str:
    if _BARE_NAME.fullmatch(name) and name.isprintable():
        return name
    return "`" + _string(name)[1:-1].replace("`", r"\u0060") + "`"
