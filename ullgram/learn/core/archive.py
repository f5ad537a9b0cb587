"""Arrays and the dataclasses that hold them, as a zip of `.npy` files and one JSON header.

Nothing is pickled, so loading runs no code, and the zip's checksums reveal damage.
"""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ullgram.errors import InputError
from ullgram.files import StrPath, replacing
from ullgram.overwriting import note_input

VERSION = 1
HEADER = "header.json"


def save_archive(path: StrPath, kind: str, value: Any, borrowed: Any = None) -> None:
    """`borrowed` is a part of `value` that is left out, since the reader can supply it."""
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:

        def encode(part: Any) -> Any:
            if borrowed is not None and part is borrowed:
                return {"borrowed": True}
            if isinstance(part, np.ndarray):
                name = f"{len(archive.filelist)}.npy"
                with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, part, allow_pickle=False)
                return {"array": name}
            if isinstance(part, csr_array):
                return {"sparse": [part.data, part.indices, part.indptr], "shape": part.shape}
            if isinstance(part, frozenset):
                return {"set": sorted(part)}
            if isinstance(part, np.generic):
                return part.item()
            if not is_dataclass(part):
                raise TypeError(f"cannot store a {type(part).__name__}")
            values = {field.name: getattr(part, field.name) for field in fields(part)}
            return {"type": type(part).__name__, "fields": values}

        header = json.dumps({"format": kind, "version": VERSION, "value": value}, default=encode)
        archive.writestr(zipfile.ZipInfo(HEADER), header)


def load_archive(
    path: StrPath,
    kind: str,
    types: Iterable[type],
    borrow: Callable[[], Any] | None = None,
    is_sound: Callable[[Any], bool] | None = None,
) -> Any:
    """Only dataclasses among `types` are made. `is_sound` checks a file that came from anywhere."""
    note_input(path)
    named = {dataclass.__name__: dataclass for dataclass in types}

    def decode(part: dict[str, Any]) -> Any:
        if "array" in part:
            with archive.open(part["array"]) as member:
                return np.lib.format.read_array(member, allow_pickle=False)
        if "sparse" in part:
            matrix = csr_array(tuple(part["sparse"]), shape=tuple(part["shape"]))
            matrix.check_format()
            return matrix
        if "set" in part:
            return frozenset(part["set"])
        if "borrowed" in part and borrow:
            return borrow()
        return named[part["type"]](**part["fields"]) if "type" in part else part

    try:
        with zipfile.ZipFile(path) as archive:
            text = archive.read(HEADER)
            header = json.loads(text)
            if header["format"] != kind:
                raise InputError(f"holds {header['format']}, not {kind}", path)
            if header["version"] > VERSION:
                raise InputError(f"is version {header['version']}; upgrade ullgram", path)
            value = json.loads(text, object_hook=decode)["value"]
            if is_sound and not is_sound(value):
                raise ValueError("its parts do not fit together")
            return value
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        AttributeError,
        LookupError,
        MemoryError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"damaged, or not a file of {kind}: {error}", path) from None
