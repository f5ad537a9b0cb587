"""The files of a folder that ullgram wrote, and how to tell that they are unchanged.

Each file ends in a seal, a checksum of the rest. One without a true seal was written or edited by
somebody else.
"""

import hashlib
from pathlib import Path

SOURCE = "grammar.ulg"
AFFIX = "4.0.affix"
DATABASE = "dict.db"
KNOWLEDGE_FILES = ("4.0.knowledge", "4.0.constituent-knowledge")
# Both formats' files: the library prefers dict.db, and one left over would mislead.
DICTIONARY_FILES = (DATABASE, "4.0.dict", AFFIX, "4.0.regex", *KNOWLEDGE_FILES)

_SEAL_BYTES = 8
_DATABASE_SEAL = slice(60, 64)  # the header's user version


def sealed(name: str, content: bytes) -> bytes:
    if name == DATABASE:
        before, after = content[: _DATABASE_SEAL.start], content[_DATABASE_SEAL.stop :]
        return before + hashlib.sha256(before + after).digest()[:4] + after
    comment = ";" if name in KNOWLEDGE_FILES else "%"
    checksum = hashlib.sha256(content).digest()[:_SEAL_BYTES].hex()
    return content + f"\n{comment} Written by ullgram; checksum {checksum}\n".encode()


def is_sealed(path: Path) -> bool:
    if not path.is_file():
        return False
    content = path.read_bytes()
    seal_length = 0 if path.name == DATABASE else len(sealed(path.name, b""))
    return content == sealed(path.name, content[: len(content) - seal_length])
