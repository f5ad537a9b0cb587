import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_what_ships_and_runs_outside_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert str(tmp_path) in python("-c", "from ullgram.files import GRAMMARS; print(GRAMMARS)")
    python(
        "-m",
        "ullgram",
        "compare",
        "english",
        "-c",
        "link-S",
        "--html",
        "page.html",
        "--engine=link-parser",
    )
    assert "link-S" in (tmp_path / "page.html").read_text("utf-8")
    assert "noun" in python("-m", "ullgram", "word", "fragment", "duck")
