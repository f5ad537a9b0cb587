"""The examples in docs/ulg.md and docs/compiler.md work."""

import re
from pathlib import Path

import pytest

from ullgram.compiler import check_dictionary

DOCS = Path(__file__).parents[2] / "docs"


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)[1]


def test_the_grammar_is_clean_and_guesses(tmp_path, parse):
    path = tmp_path / "pets.ulg"
    path.write_text(example("ulg.md", "ulg"))
    assert check_dictionary(path) == []
    (result,) = parse(path, "Zelda saw the big old wombat")
    assert [link.label for link in result.sentence.links] == list("WSODAA")


@pytest.mark.parametrize(("page", "shown"), [("ulg.md", "wombat"), ("compiler.md", "noun")])
def test_the_python_runs(tmp_path, monkeypatch, capsys, page, shown):
    monkeypatch.chdir(tmp_path)
    exec(example(page, "python"), {})
    assert shown in capsys.readouterr().out
