"""Corpora as they are distributed read as the clean text does, in every command."""

import bz2
import json
import lzma
import textwrap

import pytest

from ullgram.errors import UllgramError
from ullgram.evaluate.corpora import load_corpus
from ullgram.learn import Source

LINES = [
    "The miller sold flour, salt and eggs.",
    'She said "no" to the café.',
    "Did the wheel turn?",
    "A heron stood in the pond.",
]
TEXT = "\n".join(LINES) + "\n"
QUOTED = ['"' + line.replace('"', '""') + '"' for line in LINES]
HEADER = "The Project Gutenberg eBook of Mills\nTitle: Mills\n\n"
START = "*** START OF THE PROJECT GUTENBERG EBOOK MILLS ***\n"
END = "*** END OF THE PROJECT GUTENBERG EBOOK MILLS ***\n"
LICENCE = "\nUpdated editions follow.\nProject Gutenberg is free.\nHear about new eBooks.\n"


def rows(template, lines=LINES):
    return "".join(template.format(n=n + 1, x=line) + "\n" for n, line in enumerate(lines))


def records(**more):
    return "".join(json.dumps({"id": 1} | dict.fromkeys(more, line)) + "\n" for line in LINES)


DISTRIBUTED = {
    "leipzig.txt": rows("{n}\t{x}"),
    "tatoeba.tsv": rows("{n}0\teng\t{x}"),
    "named-ids": rows("mill_{n}\t{x}"),
    "labelled.txt": rows("{x}\tgood"),
    "header.tsv": "id\tutterance\n" + rows("{n}\t{x}"),
    "spreadsheet.tsv": "id\ttext\n" + rows("{n}\t{x}", QUOTED),
    "spaced-ids.txt": rows("{n} {x}"),
    "numbered.txt": rows("{n}. {x}"),
    "bullets.txt": rows("- {x}"),
    "plain.csv": "id,text,source\n" + rows("{n},{x},the old book", QUOTED),
    "piped-csv": "id,text\n" + rows("{n},{x}", QUOTED),
    "bare.csv": rows("{n},{x}", QUOTED),
    "csv.txt": rows("{n};{x}", QUOTED),
    "one-column.csv": "sentence\n" + rows("{x}", QUOTED),
    "semicolons.csv": "Mill sentences;\n;\nNr;Satz\n" + rows("{n};{x}", QUOTED),
    "rows.jsonl": records(text=1),
    "other-field": records(body=1),
    "list.json": json.dumps([{"text": line} for line in LINES], indent=1),
    "page.html": "<html><head><title>Mill</title><script>go()</script></head><h1>Mill</h1>"
    + rows("<p>{x}").replace("é", "&eacute;").replace("heron", "<b>her</b>on"),
    "notes.md": "# Mill\n\n```\ncode\n```\n\n" + rows("* {x}").replace("wheel", "[*wheel*](a)"),
    "wiki_07": f'<doc id="1" url="u" title="A &amp; B">\nA & B\n\n{" ".join(LINES)}\n</doc>\n',
    "comments.txt": f"# about mills\n#\n{TEXT}",
    "marks.txt": TEXT.replace(".", ".\u200f").replace("miller", "mil\u00adler"),
    "book-last.txt": rows("{x}", LINES[:2]) + HEADER + START + rows("{x}", LINES[2:]) + END,
    "book-first.txt": HEADER + START + LINES[0] + "\n" + END + LICENCE + rows("{x}", LINES[1:]),
    "text.bz2": bz2.compress(TEXT.encode()),
    "rows.jsonl.XZ": lzma.compress(records(text=1).encode()),
}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (path := tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def texts(path, **options):
    return [sentence.text for sentence in load_corpus(path, **options).sentences]


def learned(path, **options):
    corpus = Source(path, **options).corpus
    return [corpus.sentence(number) for number in range(len(corpus))]


@pytest.mark.parametrize("name", DISTRIBUTED)
def test_every_format_reads_as_the_clean_text(saved, name):
    path = saved(name, DISTRIBUTED[name])
    assert texts(path) == LINES
    assert learned(path) == learned(saved("clean.txt", TEXT))


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("pairs.txt", rows("Le héron est là.\t{x}"), "2"),
        ("pairs.csv", "fr,en\n" + rows("Le héron est là.,{x}", QUOTED), "EN"),
        ("pairs.jsonl", records(fr=1, en=1), "en"),
    ],
)
def test_an_ambiguous_table_needs_its_column_named(saved, name, content, column):
    path = saved(name, content)
    for options in ({}, {"column": "nope"}):
        with pytest.raises(UllgramError, match=f"{name}: .*--column"):
            texts(path, **options)
    assert texts(path, column=column) == LINES
    assert len(learned(path, column=column)) == len(LINES)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", records(text=1) + "{oops\n", "a.jsonl:5: not JSON"),
        ("a.csv", "id,text\n1,a b\n2,c, d\n3,e f\n", "a.csv:3: expected 2 columns"),
        ("a.txt", "the\tDET\nmill\tNOUN\nturns\tVERB\n", "a.txt: is a table"),
        ("a.xml", "<?xml version='1.0'?><TEI/>", "a.xml: XML is not read"),
        ("a.xz", b"plain", "a.xz: damaged"),
        ("a.txt", "今日は天気がいいですね。私は公園へ行きます。\n", "a.txt:1: .*segment it first"),
        ("a.txt", "ฉันชอบกินข้าวผัดกับไข่ดาว เขาไปโรงเรียนทุกวัน\n", "segment it first"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(saved, name, content, message):
    with pytest.raises(UllgramError, match=message):
        learned(saved(name, content))


@pytest.mark.parametrize("spaces", [1, 9])
def test_tabs_for_spaces_make_no_table(saved, spaces):
    path = saved("a.txt", "The heron ate fish.\n".replace(" ", "\t", spaces) * 5)
    assert learned(path) == [["The", "heron", "ate", "fish", "."]] * 5


def test_a_transcript_gives_what_was_said(saved):
    chat = (
        "@Begin\n@Participants:\tCHI Child\n*CHI:\t<I saw> [/] I saw &-um a\n\theron +...\n"
        "%com:\tpoints\n*CHI:\t0 .\n*CHI:\t(be)cause why ? \x1512_34\x15\n@End\n"
    )
    corpus = load_corpus(saved("talk", chat))
    assert [(s.line, s.text) for s in corpus.sentences] == [
        (3, "I saw a heron ."),
        (7, "because why ?"),
    ]
    assert corpus.left_out.total() == 5


def test_lines_that_are_left_out_are_counted(saved):
    corpus = load_corpus(saved("a.txt", "# note\n#hashtags are words.\n\n#2 came last.\n"))
    assert (len(corpus.sentences), corpus.left_out) == (2, {"comment lines": 1})
    source = Source(saved("a.batch", "% note\n!limit\nit ran\n*ran it\n...\n"))
    assert (len(source.corpus), source.left_out.total()) == (1, 4)


@pytest.mark.parametrize(
    ("width", "gap", "case"), [(60, "\n\n", str), (170, "\n", str), (50, "\n", str.upper)]
)
def test_wrapped_text_is_joined(saved, width, gap, case):
    long = "The well-known heron that stood in the pond by the mill ate all of the fish. "
    lines = textwrap.wrap(case(long * 12), width)
    assert texts(saved("a.txt", gap.join(lines))) == [case(long).strip()] * 12


def test_layout_holds_for_learning_too(saved):
    path = saved("a.txt", "It ran. It hid.\nIt don't , e.g. sleep\n")
    assert len(learned(path, layout="lines")) == len(texts(path, layout="lines")) == 2
    assert len(learned(path, layout="prose")) == len(texts(path, layout="prose")) == 3
    assert learned(path, layout="tokens")[0] == ["It", "ran.", "It", "hid."]
    with pytest.raises(UllgramError, match="prose"):
        texts(path, layout="poem")


def test_a_folder_yields_text_and_never_our_own_output(saved, tmp_path, ullgram):
    saved("t/a.txt", TEXT)
    (tmp_path / "t/linked").symlink_to(saved("elsewhere/b.txt", TEXT).parent)
    (tmp_path / "elsewhere/loop").symlink_to(tmp_path / "t")
    grammar = saved("t/g.ulg", "ulg 1\nclass w\n words a\n rule L+\n  L-\n")
    saved("t/d/dict.db", b"\0\1")
    for name in ("out.jsonl", "drawn.txt"):
        ullgram("parse", "en", "Dogs bark.", "-o", tmp_path / "t" / name)
    reports = [
        x for kind in ("csv", "html", "markdown") for x in (f"--{kind}", tmp_path / "t" / kind)
    ]
    ullgram("compare", "adjacent", "-c", saved("x.ull", "a b\n1 a 2 b\n"), *reports)
    corpus = load_corpus(tmp_path / "t")
    assert [sentence.text for sentence in corpus.sentences] == LINES * 2
    assert corpus.left_out == {"files that ullgram wrote": 7}
    assert len(learned(tmp_path / "t")) == 8
    for named in (grammar, tmp_path / "t/out.jsonl"):
        with pytest.raises(UllgramError, match="own output"):
            learned(named)


def test_one_file_in_another_encoding_is_to_be_converted(saved):
    saved("t/a.txt", TEXT)
    with pytest.raises(UllgramError, match=r"b.txt:2: .* convert this file"):
        texts(saved("t/b.txt", TEXT.encode("latin-1")).parent)


def test_parse_reads_as_the_other_commands_do(saved, ullgram):
    def parsed(path):
        result = ullgram("parse", "en", "-i", path, "-f", "jsonl")
        return [json.loads(line)["text"] for line in result.stdout.splitlines()], result.stderr

    prose = "Prof. Hale came in. The dog met Mrs. Ames.\n"
    assert parsed(saved("a.txt", prose))[0] == ["Prof. Hale came in.", "The dog met Mrs. Ames."]
    found, told = parsed(saved("a.batch", "% note\n*ran dog\nIt ran\n*it it\n"))
    assert found == ["ran dog", "It ran", "it it"]
    assert "left out 1 comment and command line\n" in told
