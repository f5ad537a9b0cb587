"""browse, diff, the comparison page, and a loaded parser in a notebook."""

import os
import re
import shutil

import ullgram
from ullgram.dictionary.finding import locate
from ullgram.files import GRAMMARS


def run(bench):
    silver, tests = bench.data / "test/ull-silver-short.txt", GRAMMARS / "tiny.batch"
    renamed = shutil.copytree(locate("en"), bench.scratch / "edited/en")
    entries = renamed / "4.0.dict"
    entries.write_text(re.sub(r"\bAN(?=[a-z*]*[-+])", "NZ", entries.read_text("utf-8")), "utf-8")

    bench.command("browse `tiny`", "browse", "tiny", "-o", "tiny.html")
    bench.command("browse `english`", "browse", "english", "-o", "english.html")
    bench.command(
        "browse `english`, with silver", "browse", "english", "-c", silver, "-o", "2.html"
    )
    bench.command("diff `tiny` with itself", "diff", "tiny", "tiny", "-c", tests)
    bench.command("diff `en` with itself, silver, parsed once", "diff", "en", "en", "-c", silver)

    os.environ["ULLGRAM_CACHE"] = str(bench.scratch / "cache")
    texts = silver.read_text("utf-8").splitlines()
    for name in "tiny", "english":
        bench.call(f"browse_grammar, `{name}`", ullgram.browse_grammar, name)
        bench.call(f"load `{name}`, the first time", ullgram.load, name)
        parser = bench.call(f"load `{name}`", ullgram.load, name)
    result = bench.call("call it on a sentence", parser, "The dog chased a cat.")
    bench.call("draw the result", result._repr_html_)
    results = bench.call("call it on each sentence of silver", list, map(parser, texts))
    bench.call("draw those results", lambda: [each._repr_html_() for each in results])
    for size, old, new, corpus in [
        ("`tiny`", "tiny", "fragment", tests),
        ("a link of `en` renamed, silver, OLD cached", "en", renamed, silver),
    ]:
        diff = bench.call(f"diff_dictionaries, {size}", ullgram.diff_dictionaries, old, new, corpus)
        bench.call(f"its text, {len(diff.changes):,} changes", diff.as_text)
        bench.call("its page", diff.as_html)
    for name, corpus in ("link-S", "link-S"), ("silver", silver):
        comparison = ullgram.compare_dictionaries(["english", "adjacent"], corpus)
        bench.call(f"a comparison in a notebook, {name}", comparison._repr_html_)
        bench.call(f"a comparison's page, {name}", comparison.as_html)
