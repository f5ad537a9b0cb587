"""Settings, planning, inputs and resuming."""

from dataclasses import replace

import pytest

from ullgram.corpus.formats import format_ull
from ullgram.corpus.parse_arrays import sentences_of
from ullgram.errors import UllgramError
from ullgram.experiment import dictionary, learn_dictionary
from ullgram.learn import PRESETS, Run, Settings, Source, learn_grammar, save_sections
from ullgram.learn.engine import checkpoints
from ullgram.learn.engine.checkpoints import Checkpoints, fingerprint
from ullgram.linkparser import parse_sentences

SMALL = Settings("mst-discrim", {"trim.level": "full"})


@pytest.fixture
def parse_file(corpus, tmp_path):
    parses = Run(Source(corpus), SMALL).get("parses")
    (tmp_path / "parses.txt").write_text("".join(map(format_ull, sentences_of(parses))))
    return tmp_path / "parses.txt"


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("mst-fuz", {}, "did you mean 'mst-fuzz'"),
        ("default", {"clusterer": "mst"}, "unknown clusterer 'mst'"),
        ("default", {"parsr": "mst"}, "did you mean 'parser'"),
        ("mst-fuzz", {"fuzz.cutt": 1}, "did you mean 'fuzz.cut'"),
        ("mst-fuzz", {"fuzz.cut": "1.5"}, "fuzz.cut must be a number, from 0 to 1"),
        ("mst-fuzz", {"fuzz.cut": "nan"}, "must be a number"),
        ("mst-fuzz", {"mst.reach": 2.5}, "must be a whole number"),
        ("mst-fuzz", {"mst.wall": "maybe"}, "true or false"),
        ("mst-fuzz", {"trim.level": "tiny"}, "one of auto, full, huge"),
        ("mst-fuzz", {"discrim.cut": 0.4}, "discrim.cut=0.4 has no effect"),
        ("default", {"counter": "window"}, "counter=window has no effect"),
        ("default", {"parser": "given"}, "needs parse files"),
        ("default", {"clusterer": "file"}, "must name a file"),
    ],
)
def test_faulty_settings_are_named(corpus, preset, changes, message):
    with pytest.raises(UllgramError, match=message):
        learn_grammar(corpus, Settings(preset, changes))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_can_be_planned(corpus, parse_file, preset):
    for source in (Source(corpus), Source(parse_file)):
        run = Run(source, Settings(preset))
        assert run.plan("grammar").stage.kind == "builder"
        assert dictionary.compile_settings(run).format == "text"
    Settings(changes=PRESETS[preset].values)  # checks even the options of stages that are idle


def test_a_parser_that_needs_classes_does_not_wait_for_its_own_parses(corpus):
    def stages(clusterer):
        return list(Run(Source(corpus), Settings(changes={"clusterer": clusterer})).stages())

    assert " ".join(stages("discrim")) == "exchange context prior sections trim discrim factored"
    assert stages("wordspace") == ["wordspace", "context", "prior", "factored"]


def test_only_exchange_classes_gain_senses_by_default(corpus):
    def senses(**changes):
        return Run(Source(corpus), Settings(changes=changes)).plan("tags").options.senses

    assert senses() > 1
    assert senses(clusterer="wordspace") == 1
    assert senses(clusterer="wordspace", **{"context.senses": 3}) == 3


def test_parse_files_keep_their_parses_unless_a_parser_is_named(parse_file):
    assert "mst" not in Run(Source(parse_file), SMALL).stages()
    assert "mpg" in Run(Source(parse_file), Settings(changes={"parser": "mpg"})).stages()


def test_text_parses_and_matrix_give_one_grammar(corpus, text_file, parse_file, tmp_path):
    save_sections(Run(Source(corpus), SMALL).get("untrimmed"), tmp_path / "m.ulm")
    first, *others = (learn_grammar(x, SMALL) for x in (text_file, parse_file, tmp_path / "m.ulm"))
    assert [other.word_classes for other in others] == [first.word_classes] * 2
    with pytest.raises(UllgramError, match="saved matrix does not hold"):
        learn_grammar(tmp_path / "m.ulm")


def test_an_unknown_product_is_named(corpus):
    with pytest.raises(UllgramError, match="did you mean 'parses'"):
        Run(Source(corpus), Settings()).get("parse")


def test_a_batch_file_s_bad_sentences_are_not_learned(tmp_path):
    (tmp_path / "a.batch").write_text("% note\ndogs bark\n*bark dogs loud\n")
    assert Source(tmp_path / "a.batch").corpus.words == ["bark", "dogs"]


@pytest.mark.parametrize("preset", [name for name in PRESETS if name[:3] in ("mst", "mpg", "ull")])
def test_a_published_preset_s_dictionary_parses(corpus, tmp_path, preset):
    learn_dictionary(corpus, tmp_path / "d", Settings(preset))
    [result] = parse_sentences(tmp_path / "d", [" ".join(corpus.sentence(0))])
    assert len(result.sentence.links) >= 2


class TestResuming:
    def run(self, folder, text, settings=SMALL):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ULLGRAM_CACHE", str(folder))
            run = Run(Source(text, checkpoints=Checkpoints(0)), settings)
            return run.resumed, fingerprint(run.get("clustering"))

    def test_only_the_last_finished_stage_is_loaded(self, tmp_path, text_file):
        _, first = self.run(tmp_path, text_file)
        assert self.run(tmp_path, text_file) == (["discrim"], first)
        changed = replace(SMALL, changes={"trim.level": "huge"}, seed=1)
        assert self.run(tmp_path, text_file, changed)[0] == ["sections"]

    def test_other_content_or_code_is_not_believed(self, tmp_path, text_file, monkeypatch):
        copy, classes = tmp_path / "copy.txt", tmp_path / "classes"
        copy.write_text(text_file.read_text())
        classes.write_text("cat\t1\n")
        self.run(tmp_path, copy)
        copy.write_text(text_file.read_text().replace("dog", "hog"))
        assert self.run(tmp_path, copy)[0] == []
        from_file = Settings(changes={"clusterer": "file", "file.path": classes})
        self.run(tmp_path, copy, from_file)
        classes.write_text("hog\t1\n")
        assert self.run(tmp_path, copy, from_file)[0] == []
        monkeypatch.setattr("ullgram.cache.code_version", lambda _: "later")
        assert self.run(tmp_path, copy)[0] == []

    def test_damage_is_not_believed(self, tmp_path, text_file):
        _, first = self.run(tmp_path, text_file)
        for path in tmp_path.rglob("*.zip"):
            content = bytearray(path.read_bytes())
            content[200] ^= 1  # in the first array
            path.write_bytes(content)
        assert self.run(tmp_path, text_file) == ([], first)

    def test_a_cache_that_cannot_be_written_is_done_without(self, tmp_path, text_file):
        assert self.run(text_file / "x", text_file) == self.run(tmp_path, text_file)

    def test_an_interrupted_run_resumes_and_tidies_up(self, tmp_path, text_file, monkeypatch):
        def interrupt(*_, **__):
            raise KeyboardInterrupt

        monkeypatch.setenv("ULLGRAM_CACHE", str(tmp_path))
        monkeypatch.setattr(dictionary, "resumable", lambda: checkpoints.resumable(0))
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(dictionary, "compile_grammar", interrupt)
            learn_dictionary(text_file, tmp_path / "d", SMALL)
        assert learn_dictionary(text_file, tmp_path / "d", SMALL).resumed == ["trim", "discrim"]
        assert list((tmp_path / "stages").iterdir()) == []
