"""The pages in Chromium, used as a person would use them."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ullgram import browse_grammar, diff_dictionaries, read_grammar
from ullgram.corpus.sentence import Link, sentence_of_tokens
from ullgram.evaluate import Comparison, score_parses

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "</script><u>&amp;"
LONG = "the old dog that lived by the river slept soundly throughout yesterday afternoon"
# Does every link end over or beside its own two words, and is every word within the window?
IN_PLACE = """() => [...document.querySelectorAll(".linkage i")].every(link => {
  const [start, end] = link.closest(".upright") ? ["top", "bottom"] : ["left", "right"];
  const word = name => link.parentNode.querySelector(`b[style="--a:${link.style.getPropertyValue(name)}"]`);
  const [a, b, box] = [word("--a"), word("--b"), link].map(each => each.getBoundingClientRect());
  return a[start] < box[start] && box[start] < a[end] && b[start] < box[end] && box[end] < b[end]
    && b.right <= innerWidth;
})"""  # noqa: E501


def parsed(text, *links):
    return replace(sentence_of_tokens(text.split()), links=tuple(Link(*x) for x in links))


@pytest.fixture(scope="module")
def comparison():
    chain = [(n, n + 1, "dep") for n in range(1, len(LONG.split()))]
    right = [
        parsed("the cat slept", (1, 2, "det"), (2, 3, "nsubj")),
        parsed(f"a big {MARKUP} ran", (1, 3, "det"), (2, 3, "amod"), (3, 4, "nsubj")),
        parsed(LONG, (1, 3, "det"), *chain[1:]),
    ]
    wrong = [right[0], parsed(right[1].text, *chain[:3]), parsed(LONG, *chain)]
    evaluations = [
        replace(score_parses(parses * 10, right * 10), name=name)
        for name, parses in [(f"bad{MARKUP}", wrong), ("good", right)]
    ]
    return Comparison([], evaluations).as_html({"good": 3, f"bad{MARKUP}": 2})


def test_a_figure_leads_to_its_errors(visit, comparison):
    page = visit(comparison)
    expect(page.locator("h1")).to_have_text("good is best, with F1 1.000")
    expect(page.get_by_text("Linking each word to the next scores")).to_be_in_viewport()
    expect(page.locator("#found")).to_have_text("30 of 30 sentences.")
    row = page.get_by_role("row").filter(has_text="determiner")
    row.get_by_role("link", name="0.333").click()
    found = page.locator("#found")
    expect(found).to_have_text(f"20 of 30 sentences. In these, bad{MARKUP} misses 20 det links.")
    expect(found).to_be_in_viewport()
    page.get_by_role("button", name="Show more (12 left)").click()
    expect(page.locator("i.missed.picked")).to_have_text(["det"] * 16)
    assert page.evaluate(IN_PLACE)
    page.get_by_label("Words").press_sequentially("RIVER")
    expect(found).to_contain_text("10 of 30")
    assert bool(page.locator(".upright").count()) == (page.viewport_size["width"] < 600)
    page.get_by_label("Words").fill(MARKUP)
    expect(page.locator("b.picked").first).to_have_text(MARKUP)
    page.locator("[name=dictionary]").select_option("good")
    expect(found).to_contain_text("0 of 30")
    expect(page.locator("u")).to_have_count(0)


def test_tables_sort_and_print_and_plots_are_saved(visit, comparison):
    page = visit(comparison)
    names = page.locator("table").first.locator("td:first-child")
    page.get_by_role("button", name="Dictionary").first.click()
    expect(names).to_have_text([f"bad{MARKUP}", "good"])
    expect(page.locator("figure")).to_have_count(5)
    assert page.locator("svg text").first.bounding_box()["height"] > 10
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save as SVG").first.click()
    assert f"bad{MARKUP}" in ElementTree.parse(saving.value.path()).getroot().itertext()
    window = page.viewport_size
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})  # A4, within its margins
    edges = page.evaluate("all('table').map(table => table.getBoundingClientRect().right)")
    page.emulate_media(media="null")
    page.set_viewport_size(window)
    assert 0 < min(edges) < max(edges) <= 700


def test_a_grammar_is_browsed(visit):
    grammar = read_grammar(Path(__file__).parents[1] / "grammar/version-2.ulg")
    grammar.word_classes[1].words[MARKUP] = 1
    page = visit(browse_grammar(grammar))
    search = page.get_by_role("searchbox")
    search.press_sequentially("Dog")
    expect(page.locator("h1")).to_have_text("Dog 1 sense")
    expect(page.get_by_text("model-written")).to_be_visible()
    page.get_by_role("link", name="noun").first.click()
    expect(page.locator("h1")).to_contain_text("noun class · NOUN · 3 words")
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    rules, left, _ = (table.locator("tbody tr") for table in page.locator("table").all())
    expect(rules.first).to_have_text("46.9%dog Sto its head")  # 6/8 of 5/8
    expect(left).to_have_text(["50.0%adjectiveold", "50.0%verbsaw"])
    assert page.evaluate(IN_PLACE)
    page.locator(".linkage i", has_text="S").click()
    expect(page.locator("h1")).to_have_text("S link type · nsubj · at most 9 tokens long")
    expect(page.locator("section", has_text="On the right: the head")).to_contain_text("verb")
    page.go_back()
    expect(page.locator("h1")).to_contain_text("noun class")
    search.fill(f"{MARKUP}s")
    expect(page.locator("h1")).to_have_text(f"{MARKUP}s is not a word of the grammar")
    expect(page.locator("u")).to_have_count(0)
    page.get_by_role("link", name="Link types").click()
    expect(page.locator("tbody tr")).to_have_count(4)


def test_a_diff_colours_the_links_that_changed(visit, tmp_path):
    old = Path(__file__).parents[1] / "grammar/version-2.ulg"
    (tmp_path / "new.ulg").write_text(old.read_text().replace("O-", "Q-").replace("O+", "Q+"))
    (tmp_path / "text.txt").write_text("old dog saw cat\n")
    page = visit(diff_dictionaries(old, tmp_path / "new.ulg", tmp_path / "text.txt").as_html())
    page.get_by_role("link", name="Labels").click()
    expect(page.locator("i.wrong, i.right")).to_have_text(["O", "Q"])
    assert page.evaluate(IN_PLACE)
