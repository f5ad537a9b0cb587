"""The command line: argument parsing and printing, nothing else.

Each public module here is one command, named `command`. It imports the rest of ullgram only when
it runs, so that `--help` stays quick.
"""

import io
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from ullgram import __version__
from ullgram.errors import UllgramError
from ullgram.progress import showing_progress


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return [name.replace("_", "-") for name in names if not name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with showing_progress():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except UllgramError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ullgram")
def cli() -> None:
    """Learn a grammar from raw text, compile it for Link Grammar, and score it link by link."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    cli(prog_name="ullgram")
