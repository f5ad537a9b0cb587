"""UAS, LAS and tagging accuracy, against udeval and against figures worked out from the rows."""

import json
import random

import pytest
from udtools import udeval

from ullgram import ScoreSettings, evaluate_dictionary, score_parses

MEASURES = {"words": "Words", "upos": "UPOS", "uas": "UAS", "las": "LAS"}
# Each way to cut a piece of text into tokens; `du=de+le` is a multiword token.
CUTS = [
    ["du", "du=de+le", "du=de+Le"],
    ["can't", "can 't", "ca n't", "can't=ca+n't", "can't=can+not"],
    ["wellknown", "well known"],
    ["dámelo", "dámelo=da+me+lo", "dáme=da+me lo"],
    ["goat"],
    [","],
]


def block(*words):
    """From a form, tag, head and relation for each word."""
    rows = (word.split() for word in words)
    lines = (f"{n}\t{f}\t_\t{t}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (f, t, h, r) in enumerate(rows, 1))
    return "".join(lines) + "\n"


def random_block(pieces, rng):
    lines, count = [], 0
    for token in " ".join(map(rng.choice, pieces)).split():
        surface, _, parts = token.partition("=")
        if parts:
            lines.append(f"{count + 1}-{count + 1 + parts.count('+')}\t{surface}" + "\t_" * 8)
        for form in (parts or surface).split("+"):
            head, count = count and rng.randint(max(1, count - 1), count), count + 1
            tag, relation = rng.choice("AB"), rng.choice(["obl", "obl:agent", "obj"])
            lines.append(f"{count}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
    return "\n".join(lines) + "\n\n"


def official(test, gold):
    scores = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in (gold, test)))
    found = {ours: scores[theirs] for ours, theirs in MEASURES.items()}
    return {name: (x.correct, x.system_total, x.gold_total) for name, x in found.items()}


@pytest.mark.parametrize("joined", [False, True])
def test_random_treebanks_score_as_in_udeval(write, joined):
    rng = random.Random(joined)
    texts = [[[f"s{n}"], *rng.choices(CUTS, k=rng.randint(1, 9))] for n in range(200)]
    gold = write("gold.conllu", "".join(random_block(text, rng) for text in texts))
    if joined:  # the test ends some sentences elsewhere
        texts[:4] = [texts[0] + texts[1][:1], texts[1][1:] + texts[2], texts[3]]
    test = write("test.conllu", "".join(random_block(text, rng) for text in texts))
    [score] = score_parses(test, gold).corpora
    assert score.attachments["all"]._asdict() == official(test, gold)


def test_the_variants_leave_out_punctuation_and_long_sentences(write):
    def treebank(name, head, mark_head):
        sentences = (
            block(
                "go VERB 0 root",
                "on ADV 1 advmod",
                *[f"w NOUN {head} obj"] * (length - 2),
                f". PUNCT {mark_head} punct",
            )
            for length in (3, 10, 11)
        )
        return write(name, "".join(sentences))

    [score] = score_parses(treebank("test.conllu", 2, 2), treebank("gold.conllu", 1, 1)).corpora
    uas = {variant: each.uas for variant, each in score.attachments.items()}
    assert uas == {"all": (6, 27, 27), "no-punctuation": (6, 24, 24), "up-to-10": (4, 13, 13)}


@pytest.fixture
def treebank(write):
    whole = block("the DET 2 det", "dog NOUN 3 nsubj", "ran VERB 0 root", ". PUNCT 3 punct")
    failing = block("zebras NOUN 2 nsubj", "ran VERB 0 root")
    glued = block("a DET 2 det", "cat NOUN 3 nsubj", "slept VERB 0 root", ". PUNCT 3 punct")
    glued = glued.replace("root\t_\t_", "root\t_\tSpaceAfter=No")
    unparsed = block("a DET _ _", "bird NOUN _ _")
    write("partly.conllu", whole + unparsed)
    return write("gold.conllu", whole + failing + glued)


@pytest.mark.parametrize(("gold_tokens", "builtin"), [(False, False), (True, False), (True, True)])
def test_evaluate_scores_what_parse_writes(ullgram, animals, treebank, write, gold_tokens, builtin):
    tested = "tiny" if builtin else animals
    raw = write("raw.txt", "the dog ran .\nzebras ran\na cat slept.\n")
    parsed = raw.with_name("parsed.conllu")
    ullgram("parse", tested, "-i", treebank if gold_tokens else raw, "-o", parsed)
    run = ullgram("evaluate", tested, treebank, "--json", *["--gold-tokens"] * gold_tokens)
    [score] = json.loads(run.stdout)["corpora"]
    measures = (score["builtin"] if builtin else score)["attachments"]["all"]
    counts = {name: (x["matched"], x["produced"], x["expected"]) for name, x in measures.items()}
    assert counts == official(parsed, treebank)
    assert counts["upos"][0] == 2  # the stops: no tag comes from the treebank


def test_a_sentence_without_heads_is_skipped(animals, treebank):
    settings = ScoreSettings(gold_tokens=True)
    [score] = evaluate_dictionary(
        animals, treebank.with_name("partly.conllu"), None, settings
    ).corpora
    assert (score.skipped, score.attachments["all"].uas.expected) == ({"no heads": 1}, 4)


def test_tables_can_be_latex(ullgram, treebank):
    named = treebank.rename(treebank.with_name("[a]_50%&.conllu"))
    latex = ullgram("score", named, named, "--latex", "-").stdout
    assert r"{[}a{]}\_50\%\& & all & 10 & 1.000 & 1.000 & 1.000 & 1.000 \\" in latex
    assert latex.count(r"\begin{tabular}") == latex.count(r"\end{tabular}") > 2
    assert latex.splitlines()[-1].startswith("% Tested")
