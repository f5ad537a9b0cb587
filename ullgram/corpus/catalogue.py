"""Corpora by name: those that ship with ullgram, and public ones that are downloaded once."""

import hashlib
import os
import tempfile
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ullgram.corpus.text import corpus_files
from ullgram.errors import InputError, UllgramError
from ullgram.files import STANDARD_INPUT, TEST_CORPORA, StrPath, cache_folder, read_text, write_text
from ullgram.progress import track

VERSION = 1
DATA_VARIABLE = "ULLGRAM_DATA"
CATALOGUE_VARIABLE = "ULLGRAM_CATALOGUE"
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class CatalogueEntry:
    """One file with its checksum, or a folder of books with a commit for each."""

    name: str
    path: str  # from the data folder
    about: str = ""
    credit: str = ""
    licence: str = ""
    url: str = ""
    sha256: str = ""
    commits: dict[str, str] = field(default_factory=dict)

    def local_files(self) -> list[Path]:
        """Its files if they are all here already, and otherwise none."""
        folders = [os.environ.get(DATA_VARIABLE), _downloads()] if self.url else [TEST_CORPORA]
        for folder in filter(None, folders):
            for place in (Path(folder, self.path), Path(folder, Path(self.path).name)):
                files = [place / f"{book}.txt" for book in self.commits] or [place]
                if all(file.is_file() for file in files):
                    if self._is_intact(files[0]):
                        return files
                    if folder != _downloads():
                        raise InputError(f"its checksum is not that of `{self.name}`", files[0])
        return []

    def files(self) -> list[Path]:
        """Its files, downloaded if need be."""
        if local := self.local_files():
            return local
        place = _downloads() / self.path
        if not self.commits:
            return [self._download(self.url, place)]
        from ullgram.corpus.ebooks import book_text

        for book, commit in track(self.commits.items(), f"Downloading {self.name}"):
            if not (place / f"{book}.txt").is_file():
                with tempfile.TemporaryDirectory() as scratch:
                    url = self.url.format(book=book, commit=commit)
                    archive = self._download(url, Path(scratch, f"{book}.tar.gz"))
                    write_text(place / f"{book}.txt", book_text(archive))
        return [place / f"{book}.txt" for book in self.commits]

    def _is_intact(self, file: Path) -> bool:
        return not self.sha256 or hashlib.sha256(file.read_bytes()).hexdigest() == self.sha256

    def _download(self, url: str, target: Path) -> Path:
        import pooch

        pooch.get_logger().setLevel("WARNING")
        downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
        try:
            pooch.retrieve(url, self.sha256 or None, target.name, target.parent, None, downloader)
        except (OSError, ValueError) as error:
            raise UllgramError(
                f"cannot download `{self.name}` from {url}: {error}\n"
                f"If you have a copy, set {DATA_VARIABLE} to the folder that holds {self.path}"
            ) from None
        return target


@dataclass(frozen=True)
class Catalogue:
    corpora: dict[str, CatalogueEntry]
    groups: dict[str, list[str]]  # a name that stands for several corpora


def load_catalogue() -> Catalogue:
    """The built-in catalogue, and over it the one that ULLGRAM_CATALOGUE names."""
    catalogue = Catalogue({}, {})
    own = os.environ.get(CATALOGUE_VARIABLE)
    for path in [TEST_CORPORA / "catalogue.toml", *([Path(own)] if own else [])]:
        try:
            content = tomllib.loads(read_text(path))
            if content.get("version") != VERSION:
                raise InputError(f"expected `version = {VERSION}`", path)
            for name, fields in content.get("corpora", {}).items():
                catalogue.corpora[name] = CatalogueEntry(name, **fields)
            catalogue.groups.update(content.get("groups", {}))
        except (tomllib.TOMLDecodeError, TypeError) as error:
            raise InputError(f"not a catalogue: {error}", path) from None
    return catalogue


def expand_groups(names: Iterable[StrPath]) -> list[StrPath]:
    """`names`, with each group's corpora in its place. A file or folder hides a name."""
    return [
        member
        for name in names
        for member in ([name] if _is_path(name) else load_catalogue().groups.get(str(name), [name]))
    ]


def corpus_paths(names: Iterable[StrPath]) -> list[StrPath]:
    """The files for any mix of files, folders, `-` and names from the catalogue."""
    paths: list[StrPath] = []
    for name in expand_groups(names):
        if _is_path(name):
            paths += corpus_files([name])
        elif entry := load_catalogue().corpora.get(str(name)):
            paths += entry.files()
        else:
            hint = "" if Path(name).suffix else ", nor a corpus that `ullgram corpora` lists"
            raise InputError(f"no such file or folder{hint}", name)
    return paths


def _is_path(name: StrPath) -> bool:
    return name == STANDARD_INPUT or Path(name).exists()


def _downloads() -> Path:
    return cache_folder() / "corpora"
