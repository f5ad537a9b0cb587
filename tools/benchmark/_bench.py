"""The stopwatch that every area of the benchmark uses."""

import os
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
        began = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "ullgram", *map(str, arguments)],
            cwd=self.scratch,
            env=environment,
            stdout=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{name} failed")
        wall = time.perf_counter() - began
        self.report(name, wall, usage.ru_utime + usage.ru_stime, f"{usage.ru_maxrss / 1024:.0f}")

    def call(self, name, function, *arguments, **options):
        """Time a Python call, its finished child processes included, and return its result."""
        began, cpu_before = time.perf_counter(), sum(os.times()[:4])
        result = function(*arguments, **options)
        self.report(name, time.perf_counter() - began, sum(os.times()[:4]) - cpu_before, "")
        return result

    def report(self, name, wall, cpu, peak):
        print(f"| {name} | {wall:.2f} | {cpu:.2f} | {peak} |", flush=True)
