import re
from pathlib import Path

import pytest

import ullgram

SENTENCE = "the dog chased a cat ."


@pytest.mark.parametrize("engine", ["builtin", "link-parser"])
def test_a_loaded_parser_is_called_on_text_or_tokens(engine):
    with ullgram.load("tiny", engine=engine) as parser:
        result = parser(SENTENCE)
        assert result.accepted
        assert parser(SENTENCE.split()).sentence.links == result.sentence.links
    for drawn in result._repr_html_(), result.linkages[0]._repr_html_():
        assert re.findall("<b style[^>]*>([^<]*)", drawn) == SENTENCE.split()
        assert drawn.count("<i ") == len(result.sentence.links)
        assert "<script" not in drawn


def test_a_failure_shows_its_text_and_cause():
    drawn = ullgram.load("tiny", nulls=False, guess=False)("the <u>")._repr_html_()
    assert "the &lt;u&gt;" in drawn
    assert "unknown word, not listed: &lt;u&gt;" in drawn


def test_a_misspelled_setting_is_named():
    with pytest.raises(ullgram.UllgramError, match="did you mean 'linkages'"):
        ullgram.load("tiny", linkage=2)


def test_the_manuals_example(capsys):
    manual = (Path(__file__).parents[2] / "docs/looking.md").read_text("utf-8")
    exec(re.search("```python\n(.*?)```", manual, re.S)[1], {})
    assert "sentences changed from tiny to fragment" in capsys.readouterr().out
