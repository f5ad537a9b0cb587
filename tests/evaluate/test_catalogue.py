import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from ullgram.corpus.catalogue import corpus_paths, load_catalogue
from ullgram.corpus.ebooks import book_text
from ullgram.errors import InputError, UllgramError
from ullgram.evaluate import evaluate_dictionary

TEXT = "the dog ran .\n"
PAGE = (
    '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
    '<body epub:type="{}">{}</body></html>'
)
BOOK = {
    "content.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
    + "".join(f'<item id="{name}" href="text/{name}.xhtml"/>' for name in "abcd")
    + "</manifest><spine>"
    + "".join(f'<itemref idref="{name}"/>' for name in "cbad")
    + "</spine></package>",
    "text/c.xhtml": PAGE.format("frontmatter", "<p>A preface.</p>"),
    "text/b.xhtml": PAGE.format(
        "bodymatter",
        '<hgroup><p>One</p></hgroup><p>It <i>began</i>\u2060—late.<a epub:type="noteref">1</a></p>'
        '<blockquote epub:type="z3998:verse"><p>A rhyme.</p></blockquote>',
    ),
    "text/a.xhtml": PAGE.format("bodymatter", "<section><p>It<br/>ended.</p></section>"),
    "text/d.xhtml": PAGE.format(
        "bodymatter",
        '<p epub:type="se:letter.dateline">3 May.</p><p>Come mid\u2011June.</p>'
        '<p epub:type="z3998:valediction">Yours,</p><footer><p>Ann.</p></footer>',
    ),
}


@pytest.fixture
def server(tmp_path, write, monkeypatch):
    """Serves a corpus and a book on loopback; gives the list of requests."""
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

        def do_GET(self):
            busy = tmp_path / "site" / "busy"
            if busy.exists() and len(requests) < len(codes := busy.read_text().split()):
                self.send_response(int(codes[len(requests)]))
                self.send_header("Retry-After", "0")
                self.end_headers()
            else:
                super().do_GET()

    site = write("site/pets.txt", TEXT).parent
    with tarfile.open(site / "tale-abc.tar.gz", "w:gz") as archive:
        for name, text in BOOK.items():
            member = tarfile.TarInfo(f"tale-abc/src/epub/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{http.server_port}"
        catalogue = f"""
            version = 1
            [corpora.pets]
            path = "test/pets.txt"
            url = "{address}/pets.txt"
            sha256 = "{hashlib.sha256(TEXT.encode()).hexdigest()}"
            [corpora.tales]
            path = "tales"
            url = "{address}/{{book}}-{{commit}}.tar.gz"
            commits = {{ tale = "abc" }}
            """
        monkeypatch.setenv("ULLGRAM_CATALOGUE", str(write("catalogue.toml", catalogue)))
        monkeypatch.setenv("ULLGRAM_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("ULLGRAM_DATA", raising=False)
        yield requests
        http.shutdown()


def test_a_corpus_is_downloaded_once(server, ullgram, animals):
    assert "not fetched yet" in ullgram("corpora").stdout.partition("\npets")[2].splitlines()[1]
    assert "1.000" in ullgram("evaluate", animals, "pets", "--reference", animals).stdout
    [path] = corpus_paths(["pets"])
    assert (path.read_text(), server) == (TEXT, ["/pets.txt"])
    path.write_text("damaged")
    assert corpus_paths(["pets"])[0].read_text() == TEXT


def test_a_busy_server_is_asked_again_and_the_size_is_said_first(server, write, ullgram):
    write("site/busy", "429 503")
    result = ullgram("corpora", "pets")
    assert len(server) == 3
    assert result.stderr.startswith("Downloading `pets` (0.1 kB) from http://127.0.0.1:")


def test_a_server_that_stays_busy_is_named(server, write):
    write("site/busy", "503 " * 9)
    with pytest.raises(UllgramError, match=r"127.0.0.1:\d+/tale-abc.tar.gz: 503"):
        corpus_paths(["tales"])
    assert len(server) == 5


def test_a_groups_members_are_never_local_files(tmp_path, monkeypatch):
    (tmp_path / "link-S").write_text(TEXT)
    monkeypatch.chdir(tmp_path)
    assert corpus_paths(["link-types"])[0].parent.name == "test-corpora"


def test_a_book_is_reduced_to_its_prose(server):
    for _ in range(2):
        assert (
            corpus_paths(["tales"])[0].read_text() == "It began—late.\nIt ended.\nCome mid-June.\n"
        )
    assert server == ["/tale-abc.tar.gz"]


@pytest.mark.parametrize(
    ("name", "file", "content", "message"),
    [
        ("pets", "pets.txt", "changed", "does not match"),
        ("pets", "pets.txt", None, r"(?s)404.*set ULLGRAM_DATA"),
        ("tales", "tale-abc.tar.gz", "<html>Sign in</html>", "not a whole"),
    ],
)
def test_a_bad_download_leaves_nothing(server, tmp_path, name, file, content, message):
    served = tmp_path / "site" / file
    served.write_text(content) if content else served.unlink()
    with pytest.raises(UllgramError, match=message):
        corpus_paths([name])
    assert not any(path.is_file() for path in (tmp_path / "cache").rglob("*"))


def test_a_local_copy_or_a_path_goes_first(server, write, monkeypatch, tmp_path):
    local = write("data/test/pets.txt", TEXT)
    monkeypatch.setenv("ULLGRAM_DATA", str(tmp_path / "data"))
    assert corpus_paths(["pets"]) == [local]
    local.write_text("another corpus")
    with pytest.raises(InputError, match="checksum"):
        corpus_paths(["pets"])
    monkeypatch.chdir(write("work/pets", TEXT).parent)
    assert (corpus_paths(["pets"]), server) == (["pets"], [])


def test_the_public_corpora_match_the_catalogue(outside_data, monkeypatch):
    monkeypatch.setenv("ULLGRAM_DATA", str(outside_data))
    counts = {name: len(entry.local_files()) for name, entry in load_catalogue().corpora.items()}
    del counts["blimp"]  # the folder has only a sample of it
    assert (counts.pop("books"), set(counts.values())) == (76, {1})
    book = outside_data / "books/l-frank-baum_the-wonderful-wizard-of-oz.txt"
    assert book_text(outside_data / "standardebooks-sample.tar.gz") == book.read_text("utf-8")


def test_every_sentence_of_a_link_types_corpus_has_that_link():
    scores = evaluate_dictionary("adjacent", "link-types").corpora
    assert len(scores) == 20
    for score in scores:
        assert score.reference_outcomes["complete"] == score.sentences >= 10
        assert all(score.name[len("link-") :] in each.expected.values() for each in score.scored)
