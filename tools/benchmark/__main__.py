"""Time every command and its API call: python tools/benchmark DATA [AREA ...]

DATA is the folder of public corpora. Each other module here is an area with a `run(bench)`.
"""

import argparse
import importlib
import tempfile
from pathlib import Path

from _bench import Bench

areas = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(areas))
arguments = parser.parse_args()

print("| case | wall s | CPU s | peak MB |\n|---|--:|--:|--:|")
for area in arguments.areas or areas:
    with tempfile.TemporaryDirectory() as scratch:
        importlib.import_module(area).run(Bench(arguments.data.resolve(), Path(scratch)))
