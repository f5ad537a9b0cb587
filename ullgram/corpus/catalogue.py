"""Corpora by name: those that ship with ullgram, and public ones that are downloaded once."""

import hashlib
import os
import tempfile
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ullgram.cache import writable
from ullgram.corpus.downloads import download
from ullgram.corpus.folders import corpus_files
from ullgram.errors import InputError, UllgramError
from ullgram.files import STANDARD_INPUT, TEST_CORPORA, StrPath, cache_folder, read_text, write_text
from ullgram.names import Name, is_path
from ullgram.progress import remark, track

VERSION = 1
DATA_VARIABLE = "ULLGRAM_DATA"
CATALOGUE_VARIABLE = "ULLGRAM_CATALOGUE"
BOOKS_FOLDER = "prose-2"  # changes with the rules by which a book is reduced to its prose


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
    size: str = ""  # of the download, said before it starts
    commits: dict[str, str] = field(default_factory=dict)

    def local_files(self) -> list[Path]:
        """Its files if they are all here already, and otherwise none."""
        downloads = self._downloads()
        folders = [os.environ.get(DATA_VARIABLE), downloads] if self.url else [TEST_CORPORA]
        for folder in filter(None, folders):
            for place in (Path(folder, self.path), Path(folder, Path(self.path).name)):
                files = self._files_at(place)
                if all(file.is_file() for file in files):
                    if self._is_intact(files[0]):
                        return files
                    if folder != downloads:
                        raise InputError(f"its checksum is not that of `{self.name}`", files[0])
        return []

    def files(self) -> list[Path]:
        """Its files, downloaded if need be."""
        if local := self.local_files():
            return local
        if not self.url:
            raise UllgramError(f"`{self.name}` has no url, and {self.path} is not here")
        place = self._downloads() / self.path
        try:
            if self.commits:
                self._download_books(place)
            else:
                download(self.url, place, self.sha256, f"`{self.name}`", self.size)
        except UllgramError as error:
            remedy = f"If you have a copy, set {DATA_VARIABLE} to the folder that holds {self.path}"
            raise UllgramError(f"cannot download `{self.name}`: {error}\n{remedy}") from None
        return self._files_at(place)

    def _download_books(self, place: Path) -> None:
        from ullgram.corpus.ebooks import book_text

        missing = [book for book in self.commits if not (place / f"{book}.txt").is_file()]
        share = f"{len(missing)} of {len(self.commits)} archives"
        remark(f"Downloading `{self.name}`: {share}{self.size and f', {self.size} in all'}")
        for book in track(missing, f"Downloading {self.name}"):
            url = self.url.format(book=book, commit=self.commits[book])
            with tempfile.TemporaryDirectory() as scratch:
                download(url, archive := Path(scratch, "book.tar.gz"))
                write_text(place / f"{book}.txt", book_text(archive, url))

    def _files_at(self, place: Path) -> list[Path]:
        return [place / f"{book}.txt" for book in self.commits] or [place]

    def _is_intact(self, file: Path) -> bool:
        return not self.sha256 or hashlib.sha256(file.read_bytes()).hexdigest() == self.sha256

    def _downloads(self) -> Path:
        folder = cache_folder() / "corpora" / (BOOKS_FOLDER if self.commits else "")
        is_here = all(file.is_file() for file in self._files_at(folder / self.path))
        return folder if is_here or not self.url else writable(folder)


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
    """`names`, with each group's corpora in its place. A file or folder hides a typed name."""
    expanded: list[StrPath] = []
    for name in names:
        members = None if _is_path(name) else load_catalogue().groups.get(str(name))
        expanded += map(Name, members) if members else [name]
    return expanded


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


def is_hidden_name(name: StrPath) -> bool:
    """Whether `name` is taken as a path though the catalogue has it too."""
    if not (is_path(name) and isinstance(name, str) and Path(name).name == name):
        return False
    catalogue = load_catalogue()
    return name in catalogue.corpora or name in catalogue.groups


def _is_path(name: StrPath) -> bool:
    otherwise = f"the corpus `{name}` of the catalogue" if is_hidden_name(name) else ""
    return name == STANDARD_INPUT or is_path(name, otherwise)
