import itertools
import os
import time
from pathlib import Path

import pytest

ANIMALS = """
LEFT-WALL: W+ & {X+};
the.d a.d: D+;
big.a old.a: A+;
dog.n cat.n bird.n: {@A-} & D- & (S+ or O-);
saw.v chased.v: S- & W- & O+;
slept.v ran.v: S- & W-;
".": X-;
"""
# The determiner hangs on the verb, so one link of each noun is wrong.
ASKEW = """
LEFT-WALL: W+ & {X+};
the.x a.x: E+ or F-;
big.x old.x: A+;
dog.y cat.y bird.y: {@A-} & (S+ or O-);
saw.y chased.y: S- & E- & W- & F+ & O+;
slept.y ran.y: S- & E- & W-;
".": X-;
"""
SENTENCES = "the dog slept .\na big cat chased the bird .\nthe old dog saw a cat .\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write


@pytest.fixture
def dictionary(write):
    """Make a dictionary folder from the text of its 4.0.dict."""
    numbers = itertools.count()

    def make(text, name=None, affix=""):
        name = name or f"dictionary {next(numbers)}"
        write(f"{name}/4.0.affix", affix)
        write(f"{name}/4.0.regex", "")
        return write(f"{name}/4.0.dict", text).parent

    return make


@pytest.fixture
def animals(dictionary):
    return dictionary(ANIMALS, "animals")


@pytest.fixture
def askew(dictionary):
    return dictionary(ASKEW, "askew")


@pytest.fixture
def guessing(dictionary):
    return dictionary(ANIMALS + "<UNKNOWN-WORD>.a: A+;", "guessing")


@pytest.fixture
def corpus(write):
    return write("pets.txt", SENTENCES)


@pytest.fixture
def explosive(dictionary):
    """Many copies of `a` take minutes."""
    sides = " & ".join(f"{{@{name}{side}}}" for side in "-+" for name in "ABCD")
    return dictionary(f"a: {sides};", "explosive")


@pytest.fixture
def workers_of():
    """The live worker processes for a dictionary, once there are `count` of them."""
    if not Path("/proc/self/cmdline").exists():
        pytest.skip("needs /proc")

    def find(folder):
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            try:
                if b"linkparser.worker\0" + os.fsencode(folder) in path.read_bytes():
                    yield int(path.parent.name)
            except OSError:
                continue

    def wait(folder, count):
        deadline = time.monotonic() + 60
        while len(found := list(find(folder))) != count and time.monotonic() < deadline:
            time.sleep(0.02)
        assert len(found) == count
        return found

    return wait
