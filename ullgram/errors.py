"""The errors that a user can act on. The command line prints them without a traceback."""

from os import PathLike

SHOWN_WIDTH = 100


class UllgramError(Exception):
    """Base of every error that ullgram raises on purpose."""


class InputError(UllgramError):
    """A fault in a file. Lines and columns count from 1; with `text`, a caret marks the place."""

    def __init__(
        self,
        message: str,
        path: str | PathLike[str],
        line: int | None = None,
        column: int | None = None,
        text: str | None = None,
    ) -> None:
        super().__init__(message, path, line, column, text)
        self.message, self.path = message, str(path)
        self.line, self.column, self.text = line, column, text

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line, self.column) if part)
        if self.text is None or self.column is None:
            return f"{place}: {self.message}"
        start = max(0, self.column - SHOWN_WIDTH // 2)
        shown = self.text[start : start + SHOWN_WIDTH].replace("\t", " ").rstrip()
        return f"{place}: {self.message}\n  {shown}\n  {' ' * (self.column - 1 - start)}^"
