"""Worker processes, fed from one thread. A crash or a hang costs one sentence."""

import json
import os
import selectors
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ullgram.errors import UllgramError
from ullgram.parser.results import ParseSettings, Status

QUEUED = 8  # sentences that a worker holds, so that it never waits for the next
AHEAD = 20_000  # answers held back while an earlier sentence is still being parsed
LOAD_SECONDS = 3600
STALL_FACTOR = 10  # wall time without an answer, in units of the hard CPU limit

Job = tuple[int, Any]  # its number, and a text or a list of tokens


class _Worker:
    def __init__(self, folder: Path, settings: ParseSettings) -> None:
        module = f"{__package__}.worker"
        self.process = subprocess.Popen(
            [sys.executable, "-m", module, folder, json.dumps(asdict(settings))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd=Path(__file__).parents[2],  # `-m` imports from here, not from the user's folder
            start_new_session=True,  # Ctrl-C is for the parent, which ends its workers
        )
        assert self.process.stdin and self.process.stdout
        self.requests, self.answers = self.process.stdin, self.process.stdout
        self.jobs: deque[Job] = deque()
        self.loaded = False
        self.unfinished_line = b""

    def send(self, task: str, jobs: list[Job]) -> None:
        self.jobs += jobs
        data = "".join(json.dumps([task, text]) + "\n" for _, text in jobs).encode()
        with suppress(BrokenPipeError):  # its death shows when its answers are read
            while data:
                data = data[self.requests.write(data) :]

    def receive(self) -> list[Any] | None:
        """The answers that have arrived, or None if the process is gone."""
        data = os.read(self.answers.fileno(), 1 << 16)
        if not data:
            return None
        *lines, self.unfinished_line = (self.unfinished_line + data).split(b"\n")
        answers = list(map(json.loads, lines))
        if answers and not self.loaded:
            if error := answers.pop(0).get("error"):
                raise UllgramError(error)
            self.loaded = True
        return answers

    def end(self) -> int:
        self.process.kill()
        self.requests.close()
        self.answers.close()
        return self.process.wait()


class Pool:
    """Up to `size` workers, started when there is work for them."""

    def __init__(self, folder: Path, settings: ParseSettings, size: int) -> None:
        self.folder, self.settings, self.size = folder, settings, size
        self.workers: list[_Worker] = []
        self.selector = selectors.PollSelector()

    def run(self, task: str, texts: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
        """Each text with its answer, in order. A text that ends its worker gets a `Status`."""
        source, waiting, done = enumerate(texts), deque[Job](), dict[int, tuple[str, Any]]()
        wanted = 0
        try:
            while True:
                self._feed(task, source if len(done) < AHEAD else iter(()), waiting)
                if not any(worker.jobs for worker in self.workers):
                    return
                self._collect(done, waiting)
                while wanted in done:
                    yield done.pop(wanted)
                    wanted += 1
        finally:
            for worker in [worker for worker in self.workers if worker.jobs]:
                self._end(worker)

    def close(self) -> None:
        for worker in list(self.workers):
            self._end(worker)

    def _feed(self, task: str, source: Iterator[Job], waiting: deque[Job]) -> None:
        for index in range(self.size):
            held = len(self.workers[index].jobs) if index < len(self.workers) else 0
            if held > QUEUED // 2:
                continue
            while len(waiting) < QUEUED - held and (job := next(source, None)):
                waiting.append(job)
            if not waiting:
                return
            if index == len(self.workers):
                self.workers.append(worker := _Worker(self.folder, self.settings))
                self.selector.register(worker.answers, selectors.EVENT_READ, worker)
            count = min(len(waiting), QUEUED - held)
            self.workers[index].send(task, [waiting.popleft() for _ in range(count)])

    def _collect(self, done: dict[int, tuple[str, Any]], waiting: deque[Job]) -> None:
        busy = [worker for worker in self.workers if worker.jobs]
        patience = STALL_FACTOR * self.settings.hard_limit
        ready = self.selector.select(patience if all(w.loaded for w in busy) else LOAD_SECONDS)
        for worker in [key.data for key, _ in ready] or busy:
            answers = worker.receive() if ready else None
            if answers is None:
                killed_by = -self._end(worker)
                if not worker.loaded:
                    raise UllgramError(f"Link Grammar crashed while loading {self.folder}")
                timed_out = not ready or killed_by == signal.SIGPROF
                answers = [Status.TIMED_OUT if timed_out else Status.CRASHED][: len(worker.jobs)]
            for answer in answers:
                number, text = worker.jobs.popleft()
                done[number] = text, answer
            if worker not in self.workers:
                waiting += worker.jobs

    def _end(self, worker: _Worker) -> int:
        self.workers.remove(worker)
        self.selector.unregister(worker.answers)
        return worker.end()
