"""Unknown-word guessing for a dictionary that has none of its own.

As in Vepstas, "Grammar Evaluation Results": an unknown word may act as any class of two words or
more.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ullgram.dictionary.contents import dictionary_files, temporary_copy
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.linkparser.parser import Parser


@contextmanager
def guessing_any_class(dictionary: StrPath) -> Iterator[Path]:
    """A temporary copy of the dictionary, with an unknown-word entry for each class."""
    with Parser(dictionary, workers=1) as parser:
        if (parser.folder / "dict.db").exists():
            raise UllgramError(f"{dictionary}: guessing any class needs a text dictionary")
        classes = parser.word_classes()
    entries = ["\n"]
    for number, words in enumerate(classes):
        # Any word's name stands for its expression.
        names = [f"{word}.{sub}" if sub else word for word, sub in words if word.isalnum()]
        names = [name for name in names if name not in ("and", "or", "sym") and not name.isupper()]
        if len(words) > 1 and names:
            entries.append(f"<UNKNOWN-WORD>.class{number}: {names[0]};\n")
    files = dictionary_files(parser.folder)
    files[f"{parser.folder.name}/4.0.dict"] += "".join(entries).encode()
    with temporary_copy(parser.folder.name, files) as folder:
        yield folder
