import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ullgram import cache
from ullgram.cache import Entry


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.setenv("ULLGRAM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fill(folder):
    (folder / "a").write_text("right")


def test_an_entry_depends_on_its_inputs_and_the_code(monkeypatch):
    made = Entry("kind", "input").make(fill)
    assert (Entry("kind", "input").find(), Entry("kind", "other").find()) == (made, None)
    monkeypatch.setattr(cache, "code_version", lambda _: "edited")
    assert Entry("kind", "input").find() is None


@pytest.mark.parametrize(("name", "text"), [("a", "wrong"), ("a", None), ("stray", "")])
def test_a_damaged_entry_is_made_again(name, text):
    entry = Entry("kind")
    file = entry.make(fill) / name
    file.unlink() if text is None else file.write_text(text)
    assert entry.find() is None
    assert (entry.find_or_make(fill) / "a").read_text() == "right"
    assert entry.find()


def test_only_unused_entries_expire(folder):
    paths = [Entry("kind", name).make(fill) for name in ("unused", "used")]
    (mine := folder / "kind" / "mine").mkdir()
    for path in (*paths, mine):
        os.utime(path, (0, 0))
    Entry("kind", "used").find()
    Entry("kind", "new").make(fill)
    assert [path.exists() for path in (*paths, mine)] == [False, True, True]


def test_without_a_writable_folder_the_process_keeps_its_own(folder, monkeypatch):
    folder.touch()
    assert Entry("kind").make(fill) == Entry("kind").find()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(folder / "numba"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setitem(sys.modules, "numba", None)
    cache.find_room_for_kernels()
    assert os.access(Path(os.environ["NUMBA_CACHE_DIR"]).parent, os.W_OK | os.X_OK)


def test_a_terminated_command_leaves_nothing(explosive, write, tmp_path):
    corpus, output = write("c.txt", "a " * 120), tmp_path / "out" / "parses.ull"
    command = [sys.executable, "-m", "ullgram", "parse", explosive, "-i", corpus, "-o", output]
    with subprocess.Popen(command) as process:
        while not list(output.parent.glob(".*.part")) and process.poll() is None:
            time.sleep(0.02)
        process.terminate()
    assert (process.returncode, list(output.parent.glob("*"))) == (128 + signal.SIGTERM, [])
