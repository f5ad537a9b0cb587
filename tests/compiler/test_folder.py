import os
import subprocess
from pathlib import Path

import pytest

from ullgram.compiler import CompileSettings, compile_grammar, resolve_dictionary
from ullgram.dictionary.finding import grammar_of, locate
from ullgram.errors import UllgramError
from ullgram.grammar import parse_grammar, read_grammar
from ullgram.linkparser import generate_sentences
from ullgram.names import Name

pytestmark = pytest.mark.library

TEXT = "ulg 1\nclass a\nwords a\nrule A+\nclass b\nwords b\nrule A-\n"
GRAMMAR, OTHER = parse_grammar(TEXT), parse_grammar(TEXT.replace("words a", "words c"))
SQLITE = CompileSettings(format="sqlite")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("form", ["text", "sqlite"])
def test_link_parser_loads_a_moved_folder_without_a_warning(ullgram, tmp_path, form):
    source = Path(__file__).parent.parent / "grammar" / "version-1.ulg"
    ullgram("compile", source, "-o", tmp_path / "first", "--format", form)
    moved = (tmp_path / "first").rename(tmp_path / "a new name")
    result = subprocess.run(
        ["link-parser", moved], input="dog runs\n", capture_output=True, text=True, check=True
    )
    assert "Found 1 linkage" in result.stdout
    # That one is about the machine's locales, and comes with every dictionary.
    lines = [line for line in result.stderr.splitlines() if "Program locale" not in line]
    assert all("Info:" in line for line in lines), result.stderr


@pytest.mark.parametrize("form", ["text", "sqlite"])
def test_link_generator_reads_it(build, form):
    summary = build(TEXT[6:].replace("class a", "class `<n>`"), format=form)
    assert {tuple(words) for words in generate_sentences(summary.folder, 2, 5)} == {("a", "b")}


def test_our_own_files_are_replaced_and_others_left(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    compile_grammar(GRAMMAR, tmp_path, keep_source=True)
    compile_grammar(OTHER, tmp_path, SQLITE, keep_source=True)
    assert not (tmp_path / "4.0.dict").exists()
    compile_grammar(OTHER, tmp_path)
    assert not (tmp_path / "dict.db").exists()
    assert (read_grammar(tmp_path), (tmp_path / "notes.txt").read_text()) == (OTHER, "mine")


@pytest.mark.parametrize("name", ["4.0.dict", "4.0.affix", "dict.db", "grammar.ulg"])
def test_a_foreign_or_edited_file_is_never_touched(tmp_path, name):
    compile_grammar(GRAMMAR, tmp_path, keep_source=True)
    with (tmp_path / name).open("a") as stream:
        stream.write("% my edit\n")
    before = contents(tmp_path)
    with pytest.raises(UllgramError, match=name):
        compile_grammar(OTHER, tmp_path, keep_source=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("failure", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_things_as_they_were(tmp_path, monkeypatch, failure):
    compile_grammar(GRAMMAR, tmp_path)
    before, write = contents(tmp_path), Path.write_bytes

    def failing(path, content):
        write(path, content)
        if "affix" in path.name:
            raise failure

    monkeypatch.setattr(Path, "write_bytes", failing)
    for folder in (tmp_path, tmp_path / "new" / "deeper"):
        with pytest.raises(type(failure)):
            compile_grammar(OTHER, folder)
    assert contents(tmp_path) == before


def test_output_does_not_depend_on_hashing(ullgram, tmp_path):
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        ullgram("compile", "fragment", "-o", tmp_path / seed, env=environment)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_a_local_folder_goes_before_a_shipped_grammar(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shipped = resolve_dictionary("tiny")
    (tmp_path / "tiny").mkdir()
    assert resolve_dictionary("tiny") == shipped  # it is no dictionary yet
    compile_grammar(parse_grammar(TEXT), "tiny")
    assert resolve_dictionary("tiny") == str(tmp_path.resolve() / "tiny")


def test_a_damaged_dictionary_in_the_cache_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("ULLGRAM_CACHE", str(tmp_path))
    folder = Path(resolve_dictionary("tiny"))
    whole = contents(folder)
    for damage in (Path.unlink, lambda path: path.write_text("dog: A+;")):
        damage(folder / "4.0.dict")
        assert contents(Path(resolve_dictionary("tiny"))) == whole


def test_names_resolve(tmp_path):
    (tmp_path / "g.ulg").write_text(TEXT)
    first = resolve_dictionary(tmp_path / "g.ulg")
    assert resolve_dictionary(tmp_path / "g.ulg") == resolve_dictionary(first) == first
    (tmp_path / "g.ulg").write_text(TEXT + "A- & A+")
    assert resolve_dictionary(tmp_path / "g.ulg") != first
    assert Path(resolve_dictionary("en"), "4.0.dict").is_file()
    with pytest.raises(UllgramError, match=r"holds no 4\.0\.dict"):
        resolve_dictionary(tmp_path)


def test_only_a_typed_name_may_be_a_folder(ullgram, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    installed = locate("en")
    for name, other in (("en", "Link Grammar's `en`"), ("tiny", "the shipped grammar")):
        compile_grammar(GRAMMAR, name)
        assert f"as the folder ./{name}, not as {other}" in ullgram("word", name, "a").stderr
    assert (locate(Name("en")), locate("en")) == (installed, Path("en"))


def test_an_edited_grammar_must_be_compiled_again(ullgram, tmp_path):
    settings, source = CompileSettings(costs="none"), tmp_path / "grammar.ulg"
    compile_grammar(GRAMMAR, tmp_path, settings, keep_source=True)
    assert grammar_of(tmp_path) == (source, settings)
    source.write_text(source.read_text().replace("words a", "words c"))
    for command in (["check"], ["word", "c"], ["parse", "c b"]):
        assert "ullgram compile" in ullgram(command[0], tmp_path, *command[1:], status=1).stderr
    ullgram("compile", source, "-o", tmp_path)
    assert "c: class a" in ullgram("word", tmp_path, "c").stdout


def test_an_edited_dictionary_is_used_and_that_is_said(ullgram, tmp_path):
    compile_grammar(GRAMMAR, tmp_path, keep_source=True)
    with (tmp_path / "4.0.dict").open("a") as stream:
        stream.write("new: A+;\n")
    assert grammar_of(tmp_path) is None
    assert "not as ullgram wrote it" in ullgram("word", tmp_path, "new").stderr


def test_no_dictionary_is_put_beside_another_grammar_or_over_an_input(ullgram, tmp_path):
    compile_grammar(GRAMMAR, tmp_path, keep_source=True)
    before = contents(tmp_path)
    with pytest.raises(UllgramError, match="another grammar"):
        compile_grammar(OTHER, tmp_path)
    ullgram("parse", tmp_path, "a b", "-o", tmp_path / "4.0.dict", status=1)
    assert contents(tmp_path) == before
