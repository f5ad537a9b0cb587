"""The default learner on ten times the books, with a vocabulary that grows as in real text."""

import random
import re
import string
from collections import Counter

COPIES = 10
RARE = 20
RESPELLED = 0.4  # of the rare words, in each copy


def run(bench):
    texts = [file.read_text("utf-8") for file in sorted((bench.data / "books").iterdir())]
    word = re.compile(r"[^\W\d_]{5,}")
    counts = Counter(found for text in texts for found in word.findall(text))
    rare = [found for found, count in counts.items() if count < RARE]
    (bench.scratch / "text").mkdir()
    for copy in range(COPIES):
        draw = random.Random(copy)
        new = {
            old: old[0] + draw.choice(string.ascii_lowercase) + old[1:]
            for old in draw.sample(rare, int(RESPELLED * len(rare)))
        }
        for number, text in enumerate(texts):
            respelled = word.sub(lambda found, new=new: new.get(found[0], found[0]), text)
            (bench.scratch / "text" / f"{copy}-{number}.txt").write_text(respelled, "utf-8")
    del texts
    bench.command(f"learn, {COPIES} times the books", "learn", "text", "-o", "dict")
