"""What changed in the parses of a corpus between two versions of a dictionary."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ullgram.corpus.batch import Expectation
from ullgram.corpus.diagram import draw_diagram
from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, WALL, Link, Sentence, text_to_parse
from ullgram.dictionary.finding import is_grammar_file, locate
from ullgram.display.linkages import Arc, draw_linkage, stacked
from ullgram.evaluate.cached import cached_parses
from ullgram.evaluate.corpora import Corpora, Layout, Place, load_corpora, short_names
from ullgram.evaluate.engines import has_library
from ullgram.evaluate.evaluation import DEFAULT_PARSING
from ullgram.files import StrPath
from ullgram.garbage import gc_paused
from ullgram.parser.results import ParseResult, ParseSettings, Span
from ullgram.parsing import engine_for, parse_sentences
from ullgram.progress import track
from ullgram.tables import counted

KINDS = {  # a sentence is listed under the first that fits
    "fails": "Batch lines that now fail",
    "passes": "Batch lines that now pass",
    "status": "Status changed",
    "tokens": "Tokens changed",
    "links": "Links changed",
    "labels": "Only labels changed",
}
LISTED_RELABELLINGS = 8
MOST_ON_PAGE, MOST_IN_NOTEBOOK = 500, 10  # sentences drawn, of each kind
_HEADS = {HEAD_LEFT: "{}>", HEAD_RIGHT: "<{}"}

Ends = tuple[Span, Span]  # where a link's words are in the text, so the tokens may differ


@dataclass(frozen=True)
class Change:
    """The two parses of one sentence."""

    place: Place
    old: ParseResult
    new: ParseResult
    expectation: Expectation | None = None  # if it is a line of a `.batch` file

    @cached_property
    def kind(self) -> str | None:
        """A key of `KINDS`; None if nothing changed."""
        old, new = self.old, self.new
        if self.expectation and self._passes(old) != self._passes(new):
            return "passes" if self._passes(new) else "fails"
        if old.status != new.status:
            return "status"
        if old.sentence.spans != new.sentence.spans:
            return "tokens"
        if set(old.sentence.links) == set(new.sentence.links):
            return None
        return "labels" if _links(old).keys() == _links(new).keys() else "links"

    @property
    def relabelled(self) -> list[tuple[str, str]]:
        """The old and new label of each link that only changed that, or its head."""
        old, new = _links(self.old), _links(self.new)
        pairs = ((_label(old[ends]), _label(new[ends])) for ends in old if ends in new)
        return [(before, after) for before, after in pairs if before != after]

    @property
    def heading(self) -> str:
        mark = self.expectation.value if self.expectation else ""
        return f"{self.place[0]}:{self.place[1]}: {mark}{self.old.text}"

    def sides(self) -> Iterator[tuple[ParseResult, list[Link]]]:
        """The old parse with the links that it loses, then the new with those that it gains."""
        for own, other in (self.old, self.new), (self.new, self.old):
            theirs = {(ends, link[2:]) for ends, link in _links(other).items()}
            yield own, [x for ends, x in _links(own).items() if (ends, x[2:]) not in theirs]

    def _passes(self, result: ParseResult) -> bool:
        if self.expectation is Expectation.FAILS:
            return result.rejected
        return result.accepted and (self.expectation is Expectation.PARSES or bool(result.cost))


@dataclass
class Diff:
    """It is true if anything changed."""

    old: str
    new: str
    engine: str
    sentences: int
    changes: list[Change]

    def __bool__(self) -> bool:
        return bool(self.changes)

    def by_kind(self) -> dict[str, list[Change]]:
        groups = {kind: [each for each in self.changes if each.kind == kind] for kind in KINDS}
        return {kind: changes for kind, changes in groups.items() if changes}

    def summary(self) -> list[str]:
        """A headline, the size of each group, and the commonest changes of label."""
        parser = "the built-in parser" if self.engine == "builtin" else self.engine
        changed = f"{len(self.changes):,} of" if self else "None of"
        total = counted(self.sentences, "sentence")
        lines = [f"{changed} {total} changed from {self.old} to {self.new}, in {parser}."]
        lines += (f"{KINDS[kind]}: {len(its):,}" for kind, its in self.by_kind().items())
        if pairs := Counter(pair for each in self.changes for pair in each.relabelled):
            listed = [f"{a} → {b} ({n:,})" for (a, b), n in pairs.most_common(LISTED_RELABELLINGS)]
            listed += [f"and {len(pairs) - len(listed):,} more"] * (len(pairs) > len(listed))
            lines.append(f"Links with a new label: {', '.join(listed)}")
        return lines

    def as_text(self, most: int | None = None, width: int | None = None) -> str:
        """With the first `most` sentences of each kind drawn."""
        blocks = ["\n".join(self.summary())]
        for kind, changes in self.by_kind().items() if most != 0 else ():
            blocks.append(f"== {_title(kind, changes, most)} ==")
            for change in changes[:most]:
                lines = [change.heading]
                for sign, name, (result, own) in zip(
                    "-+", self._names, change.sides(), strict=True
                ):
                    lines.append(f"{sign} {name}: {_status(result)}{_listed(result.sentence, own)}")
                    drawn = draw_diagram(result.sentence, width and width - 2) * bool(
                        result.linkages
                    )
                    lines += (f"  {line}".rstrip() for line in drawn.splitlines())
                blocks.append("\n".join(lines))
        return "\n\n".join(blocks) + "\n"

    def as_json(self) -> dict[str, Any]:
        changes = [
            {"kind": each.kind, "file": each.place[0], "line": each.place[1], "text": each.old.text}
            | {"mark": each.expectation and each.expectation.value}
            | dict(zip(("old", "new"), (_record(*side) for side in each.sides()), strict=True))
            for each in self.changes
        ]
        return vars(self) | {"changes": changes}

    def as_html(self) -> str:
        from ullgram.display.pages import render

        groups = {kind: _title(kind, its, MOST_ON_PAGE) for kind, its in self.by_kind().items()}
        data = [self._drawn(its[:MOST_ON_PAGE]) for its in self.by_kind().values()]
        title, *lead = self.summary()
        return render("diff.html", title=title.rstrip("."), lead=lead, groups=groups, data=data)

    def _repr_html_(self) -> str:
        from ullgram.display.pages import notebook_html

        first = [each for its in self.by_kind().values() for each in its[:MOST_IN_NOTEBOOK]]
        note = [f"The first {MOST_IN_NOTEBOOK} of each kind."] * (len(first) < len(self.changes))
        return notebook_html(self.summary(), drawings=self._drawn(first), notes=note)

    @property
    def _names(self) -> tuple[str, str]:
        return self.old, self.new

    def _drawn(self, changes: list[Change]) -> list[str]:
        def drawn(name: str, kind: str, result: ParseResult, own: list[Link]) -> str:
            arcs = [Arc(x, kind if x in own else "plain") for x in result.sentence.links]
            return draw_linkage(result.sentence, name, _status(result), arcs)

        return [
            stacked(
                (drawn(self.old, "wrong", *old), drawn(self.new, "right", *new)),
                [each.old.sentence, each.new.sentence],
                each.heading,
            )
            for each in changes
            for old, new in [each.sides()]
        ]


@gc_paused()
def diff_dictionaries(
    old: StrPath,
    new: StrPath,
    corpora: Corpora,
    parsing: ParseSettings = DEFAULT_PARSING,
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
) -> Diff:
    """Parse the corpora with both, and keep the sentences whose first linkage or status differs.

    One engine runs both. Unless `parsing` says otherwise, that is the built-in parser for two
    grammar files, and link-parser if either is a dictionary.
    """
    are_grammars = [is_grammar_file(locate(each)) for each in (old, new)]
    if not (parsing.engine or all(are_grammars)) and has_library():
        parsing = replace(parsing, engine="link-parser")
    parsing = replace(parsing, engine=engine_for(old, parsing), linkages=1)
    engine_for(new, parsing)  # so that a refusal comes before any parsing
    loaded = load_corpora(
        corpora, encoding, layout, column, [old]
    )  # OLD's abbreviations are cached
    lines = [(s, at, corpus.expectations.get(at)) for corpus in loaded for s, at in corpus.placed()]
    texts, names = [text_to_parse(line[0]) for line in lines], short_names([str(old), str(new)])
    parse = cached_parses if parsing.engine == "link-parser" else parse_sentences
    before, after = (  # OLD is the same from one run to the next
        list(track(parse(each, texts, parsing), f"Parsing with {name}", len(texts)))
        for each, name in zip((old, new), names, strict=True)
    )
    pairs = (
        Change(place, first, second, expectation)
        for (_, place, expectation), first, second in zip(lines, before, after, strict=True)
    )
    return Diff(names[0], names[1], str(parsing.engine), len(texts), [x for x in pairs if x.kind])


def _links(result: ParseResult) -> dict[Ends, Link]:
    spans = [(WALL, WALL), *result.sentence.spans]
    return {(spans[link.left], spans[link.right]): link for link in result.sentence.links}


def _label(link: Link) -> str:
    return _HEADS.get(link.head, "{}").format(link.label)


def _status(result: ParseResult) -> str:
    """Among sampled linkages, which comes first is partly chance."""
    return f"{result.status}{', sampled' * result.sampled}"


def _listed(sentence: Sentence, links: list[Link]) -> str:
    words = ["LEFT-WALL", *sentence.tokens]
    listed = ", ".join(f"{_label(x)}({words[x.left]} {words[x.right]})" for x in links)
    return listed and f"; only here: {listed}"


def _title(kind: str, changes: list[Change], most: int | None) -> str:
    shown = f"first {most:,} of " if most and most < len(changes) else ""
    return f"{KINDS[kind]} ({shown}{len(changes):,})"


def _record(result: ParseResult, own: list[Link]) -> dict[str, Any]:
    sentence = result.sentence
    links = [link._asdict() | {"changed": link in own} for link in sentence.links]
    facts = {"status": result.status.value, "sampled": result.sampled, "cost": result.cost}
    return facts | {"tokens": sentence.tokens, "links": links}
