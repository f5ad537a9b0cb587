import csv
import io
import json
import re
import shutil
import subprocess

import pytest

from ullgram.evaluate import compare_corpora, compare_dictionaries

HOSTILE = "=1+<b>|$x$"


def test_every_format_has_the_same_scores(ullgram, askew, animals, corpus, tmp_path):
    files = ["--csv", tmp_path / "a.csv", "--markdown", tmp_path / "a.md"]
    arguments = ["compare", askew, animals, "--corpus", corpus, "--reference", animals]
    assert re.search(r"askew +0\.583\nanimals +1\.000", ullgram(*arguments, *files).stdout)
    assert "| askew | 0.583 |" in (tmp_path / "a.md").read_text()
    rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text())))
    assert [(row["dictionary"], float(row["f1"])) for row in rows] == [
        ("askew", 7 / 12),
        ("animals", 1),
    ]
    result = json.loads(ullgram(*arguments, "--json").stdout)
    assert [each["corpora"][0]["f1"] for each in result["dictionaries"]] == [7 / 12, 1]
    [test] = result["tests"]
    assert test["difference"] == pytest.approx(5 / 12)
    assert test["p_value"] == pytest.approx(2 / 8, abs=0.05)


def test_corpora_are_compared_with_each_other(animals, corpus, write):
    other = write("other.txt", "The zebra ran, alone.\nThe dog ran.\n")
    result = compare_corpora([corpus, other], [animals]).as_json()
    sizes = {"sentences": 2, "tokens": 10, "vocabulary": 7, "mean_length": 5, "longest": 6}
    assert result["corpora"][1].items() >= sizes.items()
    assert result["corpora"][1]["coverage"] == {"animals": {"tokens": 0.7, "vocabulary": 4 / 7}}
    assert list(result["overlaps"][0].values()) == ["pets", "other", 3, 3 / 15, 8 / 18, 5 / 10]


def test_names_and_words_stay_text(dictionary, write):
    folder = dictionary('"<script>x": A+; "</svg>": A-;', HOSTILE)
    corpus = write(f"{HOSTILE}.txt", "<script>x </svg>\n")
    comparison = compare_dictionaries([folder, folder], corpus, folder)
    assert comparison.as_csv().splitlines()[1].startswith(f"'{HOSTILE},'{HOSTILE},1.0")
    assert r"| =1+\<b\>\|\$x\$ | 1.000 |" in comparison.as_markdown()
    page = comparison.as_html({HOSTILE: 3})
    assert ("<b>" not in page, page.count("<script>")) == (True, 1)
    assert "&lt;script&gt;x" in page


PROBE = """<script>
const table = document.querySelector("table");
const names = () => [...table.tBodies[0].rows].map(row => row.cells[0].textContent);
const click = () => (table.querySelectorAll("button")[1].click(), names());
const drawn = selector => [...document.querySelectorAll(selector)]
  .filter(shape => shape.getBoundingClientRect().width > 5).length;
document.body.textContent = "PROBE" + JSON.stringify({
  down: click(), up: click(), plots: drawn("figure > svg"), wrong: drawn("path.wrong"),
  fetched: performance.getEntriesByType("resource").length,
}) + "PROBE";
</script></body>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_page_sorts_and_draws_in_a_browser(ullgram, askew, animals, corpus, tmp_path):
    page = tmp_path / "page.html"
    options = ["--reference", animals, "--html", page, "--mi=askew=2", "--mi=animals=3"]
    ullgram("compare", askew, animals, "--corpus", corpus, *options)
    assert not re.search(r"""(src|href)=["'][^#]""", page.read_text())
    page.write_text(page.read_text().replace("</body>", PROBE))
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    command = ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dump = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
    order = ["animals", "(adjacent baseline)", "askew", "(random baseline)"]
    expected = {"down": order, "up": order[::-1], "plots": 3, "wrong": 5, "fetched": 0}
    assert json.loads(dump.split("PROBE")[1]) == expected
