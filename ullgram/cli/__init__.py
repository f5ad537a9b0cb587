"""The command line: argument parsing and printing, nothing else.

Each public module here is one command, named `command`. It imports the rest of ullgram only when
it runs, so that `--help` stays quick.
"""

import atexit
import gc
import io
import pkgutil
import signal
import sys
from importlib import import_module
from typing import Any

import click

from ullgram import __version__
from ullgram.errors import UllgramError
from ullgram.overwriting import protecting_inputs
from ullgram.progress import showing_progress

JOBS = {
    "Learn a grammar": ("demo", "learn", "sweep"),
    "Use a grammar": ("parse", "judge", "generate", "word", "browse"),
    "Make and check dictionaries": ("compile", "import", "check", "diff", "extend"),
    "Score": ("evaluate", "score", "compare", "corpora"),
    "Test a learner on a known grammar": ("calibrate", "round-trip", "language"),
    "Look at word statistics": ("matrix", "wordspace"),
}


class Terminated(KeyboardInterrupt):
    """A signal to stop, which leaves no more behind than Ctrl-C does."""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return [name.replace("_", "-") for name in names if not name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        names = self.list_commands(ctx)
        width = max(map(len, names))
        others = [name for name in names if not any(name in job for job in JOBS.values())]
        for job, commands in [*JOBS.items(), *([("Other commands", others)] if others else [])]:
            with formatter.section(job):
                formatter.write_dl(
                    (name.ljust(width), command.get_short_help_str(formatter.width))
                    for name in commands
                    if (command := self.get_command(ctx, name))
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with showing_progress(), protecting_inputs():
                return super().invoke(ctx)
        except Terminated as stop:
            raise SystemExit(128 + stop.args[0]) from None
        except BrokenPipeError:
            raise  # click ends quietly
        except UllgramError as error:
            raise _failure(str(error), ctx) from None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise _failure(f"{place}{error.strerror or error}", ctx) from None


COLLECTED_AFTER = 200_000  # new objects; Python's own figure is 700


class Trouble(click.ClickException):
    exit_code = 2


def _failure(message: str, ctx: click.Context) -> click.ClickException:
    """As with the Unix tool, status 1 from `diff` can only mean a difference."""
    return (Trouble if ctx.invoked_subcommand == "diff" else click.ClickException)(message)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ullgram")
def cli() -> None:
    """Learn a grammar from raw text, compile it for Link Grammar, and score it link by link."""


def _terminate(number: int, _: object) -> None:
    raise Terminated(number)


def main() -> None:
    # Loading numba or a grammar makes very many objects and little garbage.
    gc.set_threshold(COLLECTED_AFTER)
    atexit.register(gc.freeze)  # so that leaving need not go through them all
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP
            signal.signal(number, _terminate)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    cli(prog_name="ullgram")
