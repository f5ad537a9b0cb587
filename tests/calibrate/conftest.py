import subprocess

import pytest

from ullgram.linkparser.parser import dictionary_folder


@pytest.fixture
def dictionary(tmp_path_factory):
    """Make a Link Grammar folder from the text of its `4.0.dict`."""

    def write(entries):
        folder = tmp_path_factory.mktemp("dictionary")
        defines = '#define dictionary-version-number 5.12.0;\n#define dictionary-locale "C";\n'
        (folder / "4.0.dict").write_text(defines + entries + "\n")
        for name in "4.0.affix", "4.0.regex":
            (folder / name).write_text("% empty\n")
        return folder

    return write


@pytest.fixture(scope="session")
def stock_errors():
    """How many sentences the `link-parser` program refuses. A * marks one that it must refuse."""

    def count(name, sentences):
        lines = "\n".join(["!batch", *sentences, ""])
        command = ["link-parser", str(dictionary_folder(name))]
        run = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
        assert "not in the dictionary" not in run.stdout + run.stderr
        [total] = [line for line in (run.stdout + run.stderr).splitlines() if line[:1].isdigit()]
        return int(total.split()[0])

    return count
