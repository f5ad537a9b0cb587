"""What the two Lark readers share: loading a grammar, and errors that point at the place."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from ullgram.errors import InputError
from ullgram.files import StrPath


def load_parser(
    package: str, name: str, builder: Transformer[Token, Any], starts: Sequence[str] = ("start",)
) -> Lark:
    source = files(package).joinpath(name).read_text("utf-8")
    return Lark(
        source, parser="lalr", transformer=builder, start=list(starts), maybe_placeholders=False
    )


def error_at(message: str, path: StrPath, text: str, offset: int) -> InputError:
    start = text.rfind("\n", 0, offset) + 1
    shown = text[start:].partition("\n")[0]
    return InputError(message, path, text.count("\n", 0, start) + 1, offset - start + 1, shown)


def syntax_error(
    error: UnexpectedInput, parser: Lark, meanings: Mapping[str, str], path: StrPath, text: str
) -> InputError:
    """Say what could have come. `meanings` words the terminals that are not keywords."""
    assert isinstance(error, UnexpectedToken | UnexpectedCharacters)
    names = error.expected if isinstance(error, UnexpectedToken) else error.allowed
    wanted = sorted(
        {
            meanings.get(name) or repr(parser.get_terminal(name).pattern.value)
            for name in names - {"$END", "<END-OF-FILE>"}
        }
    )
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    offset = len(text.rstrip()) if at_end else error.pos_in_stream or 0
    listed = " or ".join(filter(None, [", ".join(wanted[:-1]), *wanted[-1:]]))
    return error_at(f"expected {listed}", path, text, offset)
