"""The stopwatch that every area of the benchmark uses."""

import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Bench:
    data: Path
    scratch: Path

    def command(self, name, *arguments):
        """Time `ullgram ARGUMENTS` in the scratch folder, with a cache that starts out empty."""
        environment = os.environ | {"ULLGRAM_CACHE": str(self.scratch / "cache")}
        command = [sys.executable, "-m", "ullgram", *map(str, arguments)]
        # A child's peak memory starts at its parent's, so the parent is a new, small process.
        timed = [sys.executable, __file__, *command]
        printed = subprocess.check_output(timed, cwd=self.scratch, env=environment, text=True)
        wall, cpu, peak = map(float, printed.split())
        self.report(name, wall, cpu, f"{peak / 1024:.0f}")

    def call(self, name, function, *arguments, **options):
        """Time a Python call, its finished child processes included, and return its result."""
        began, cpu_before = time.perf_counter(), sum(os.times()[:4])
        result = function(*arguments, **options)
        self.report(name, time.perf_counter() - began, sum(os.times()[:4]) - cpu_before, "")
        return result

    def report(self, name, wall, cpu, peak):
        print(f"| {name} | {wall:.2f} | {cpu:.2f} | {peak} |", flush=True)


if __name__ == "__main__":
    began = time.perf_counter()
    subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
