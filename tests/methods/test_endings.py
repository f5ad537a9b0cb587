"""However `learn` ends, it says why and leaves the earlier dictionary as it was."""

import os
import resource
import shutil
import subprocess
import sys

import pytest

from ullgram.experiment import learn_dictionary
from ullgram.learn import Settings, Source

QUICK = ("--preset", "ull-sequential")

# Every stage is saved, and Ctrl-C comes once the sections are counted.
INTERRUPTED = """
import os, signal
from ullgram import cli
from ullgram.experiment import dictionary
from ullgram.learn.engine import checkpoints
from ullgram.learn.published import trimming

signal.signal(signal.SIGINT, signal.default_int_handler)
dictionary.resumable = lambda: checkpoints.resumable(0)
trimming.linkable_part = lambda _: os.kill(os.getpid(), signal.SIGINT) or signal.pause()
cli.main()
"""


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def earlier(corpus, tmp_path):
    folder = tmp_path / "my dictionary"
    learn_dictionary(corpus, folder, Settings("ull-sequential", {"trim.words": 60}))
    before = content(folder)
    yield folder
    assert content(folder) == before


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": b"\n"}, "no words to learn from"),
        ({"a.txt": b"Yes\n"}, "no two words are linked"),
        ({"a.txt": b"Dogs bark.\n", "cover.png": b"\x89PNG\r\n\x1a\n\0\0"}, "cover.png:"),
        ({"a.txt": b"Un caf\xe9.\n"}, "--encoding"),
        ({"a.ulg": b""}, "left out 1 file that ullgram wrote"),
        ({}, "my texts: no such file"),
    ],
)
def test_unusable_input(ullgram, earlier, tmp_path, files, message):
    texts = tmp_path / "my texts"
    for name, data in files.items():
        texts.mkdir(exist_ok=True)
        (texts / name).write_bytes(data)
    assert message in ullgram("learn", texts, "-o", earlier, *QUICK, status=1).stderr


def test_a_full_disk(ullgram, earlier, text_file):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    learn_dictionary(text_file, earlier.with_name("warm"), Settings("ull-sequential"))
    result = ullgram("learn", text_file, "-o", earlier, *QUICK, status=1, preexec_fn=fill)
    assert "File too large" in result.stderr


def test_a_closed_pipe_does_not_lose_the_dictionary(text_file, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "ullgram", "learn", text_file, "-o", tmp_path, *QUICK]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert result.stderr == b""
    assert (tmp_path / "4.0.dict").exists()


def test_ctrl_c_and_then_the_same_command(ullgram, earlier, text_file, tmp_path):
    command = [sys.executable, "-c", INTERRUPTED, "learn", text_file, "-o", earlier, *QUICK]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr.strip()) == (1, "Aborted!")
    for name in ("resumed", "afresh"):
        said = ullgram("learn", text_file, "-o", tmp_path / name, *QUICK).stdout
        assert ("sections (resumed)" in said) == (name == "resumed")
    assert content(tmp_path / "resumed") == content(tmp_path / "afresh")


def test_output_inside_the_input_folder_is_not_read_as_text(text_file, tmp_path):
    shutil.copy(text_file, tmp_path)
    learn_dictionary(tmp_path, tmp_path / "dictionary", Settings("ull-sequential"))
    assert Source(tmp_path).key == Source(text_file).key
