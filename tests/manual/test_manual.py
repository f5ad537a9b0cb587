"""What the README and the walk tell a new user to do works, and the pages hang together."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ullgram.files import TEST_CORPORA

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text("utf-8")
PAGES = sorted((ROOT / "docs").glob("*.md"))


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


@pytest.fixture
def run(tmp_path):
    """Runs a command where a user has `texts/`: under LANG=C, with a space in the path."""
    folder = tmp_path / "my work"
    shutil.copytree(TEST_CORPORA, folder / "texts", ignore=shutil.ignore_patterns("*.toml"))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "LANG": "C", "LC_ALL": "C"}

    def run(*command):
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_readme_shows_what_its_commands_print(run):
    printed = run("sh", "-ec", "".join(blocks("README.md", "sh")))
    assert "Adjacent" in printed
    assert blocks("README.md", "text")[0] in printed


def test_the_walk(run):
    printed = run("sh", "-ec", "".join(blocks("docs/walk.md", "sh")))
    assert "Found" in printed  # link-parser's word
    made = {"parsed.conllu", "report.html", "grammar.html", "edited", "quick", "coarse"}
    assert made <= set(run("ls").split())


def test_the_glossary_shows_what_its_command_prints(run):
    [command], [shown] = (blocks("docs/glossary.md", kind) for kind in ("sh", "text"))
    assert shown in run("sh", "-ec", command)


def test_the_version_2_grammar_gives_the_conllu_that_is_shown(ullgram, tmp_path):
    (tmp_path / "pets.ulg").write_text(blocks("docs/ulg.md", "ulg")[1], "utf-8")
    printed = ullgram("parse", tmp_path / "pets.ulg", "-f", "conllu", "old dogs chase cats").stdout
    assert printed == blocks("docs/parsing.md", "conllu")[0] + "\n"


def test_the_parsing_example(run):
    printed = run("python", "-c", blocks("docs/parsing.md", "python")[0])
    assert printed.startswith("builtin complete 2\n")
    assert printed.count("telescope") == 2


def test_the_api_page_names_all_that_is_exported():
    import ullgram

    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in ullgram.__all__ if f"`{name}`" not in page] == []


def test_the_api_example(run):
    printed = run("python", "-c", blocks("docs/api.md", "python")[0])
    assert "LEFT-WALL" in printed
    assert "4.0.dict" in run("ls", "small")


def test_the_headline_figures_are_those_of_the_shipped_grammar(outside_data, ullgram):
    environment = os.environ | {"ULLGRAM_DATA": str(outside_data)}
    printed = ullgram("evaluate", "english", "gold", "--json", env=environment).stdout
    [row] = re.findall(r"\*\*ullgram\*\*.*", README)
    shown = [float(figure) for figure in re.findall(r"\.\d+", row)]
    assert json.loads(printed)["corpora"][0]["f1"] == pytest.approx(shown[3], abs=0.002)


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in README] == []
