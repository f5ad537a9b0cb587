"""A worker process: `python -m ullgram.linkparser.worker FOLDER SETTINGS`.

It says whether the dictionary loaded, then answers each line of JSON with another.
"""

import json
import locale
import os
import resource
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from ullgram.errors import UllgramError
from ullgram.linkparser.engine import Engine
from ullgram.parser.results import ParseSettings

MAX_MEMORY_BYTES = 8 << 30  # past it, a sentence crashes its worker and not the machine


def main(folder: str, settings_json: str) -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="ascii")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # the library prints there
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # a lower limit is already in force
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    with suppress(locale.Error):  # the library falls back on this locale, not on the user's
        os.environ["LC_ALL"] = locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    def answer(content: Any) -> None:
        answers.write(json.dumps(content, separators=(",", ":")) + "\n")
        answers.flush()

    settings = ParseSettings(**json.loads(settings_json))
    try:
        engine = Engine(folder, settings)
    except UllgramError as error:
        answer({"error": str(error)})
        threading.Event().wait()
    tasks: dict[str, Callable[[Any], Any]] = {
        "parse": lambda given: engine.parse(given).as_record(),
        "lists": engine.lists,
        "disjuncts": engine.disjuncts,
        "classes": lambda _: engine.word_classes(),
    }
    answer({})
    while True:
        task, text = json.loads(requests.get())
        # The library looks at its own timer only now and then. This signal ends the process.
        signal.setitimer(signal.ITIMER_PROF, settings.hard_limit)
        answer(tasks[task](text))


def _listen(requests: SimpleQueue[bytes]) -> None:
    """However the parent ends, this pipe closes; the worker follows it even in mid-parse."""
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
