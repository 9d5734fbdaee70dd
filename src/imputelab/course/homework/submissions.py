"""Reading what the class handed in: a folder, or a zip as a gradebook gives it."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from .answers import Answers, encodable, parse

LARGEST_FILE = 10**6  # bytes; a file of answers takes about 2,000
LARGEST_ZIP = 2 * 10**9  # bytes, packed or unpacked
MOST_FILES = 20_000

type Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Submission:
    """One file. If it could not be read, `answers` is empty and `fault` says why."""

    file: str
    answers: Answers
    fault: str = ""


def _check_size(path: Path, size: int, files: int = 0) -> None:
    if size > LARGEST_ZIP or files > MOST_FILES:
        raise ValueError(
            f"{path} is past the limit for a zip: {LARGEST_ZIP / 10**9:g} GB, packed or unpacked, "
            f"and {MOST_FILES:,} files. Unzip it, and give the folder."
        )


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


@contextmanager
def _files(path: Path) -> Iterator[list[tuple[str, Opener]]]:
    """Each file's name, and a way to open it. Nothing is unpacked to the disk."""
    if path.is_dir():
        found = [file for file in path.rglob("*") if file.is_file()]
        yield [(file.relative_to(path).as_posix(), partial(_open, file)) for file in found]
        return
    try:
        _check_size(path, path.stat().st_size)
        archive = zipfile.ZipFile(path)
    except FileNotFoundError, zipfile.BadZipFile:
        raise ValueError(f"{path} is neither a folder of answers nor a whole zip.") from None
    with archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        _check_size(path, sum(member.file_size for member in members), len(members))
        yield [(member.filename, partial(archive.open, member)) for member in members]


def _read(file: str, opener: Opener) -> Submission:
    try:
        with opener() as stream:
            content = stream.read(LARGEST_FILE + 1)
    except Exception as error:  # each of a zip's codecs fails in its own way
        return Submission(file, {}, f"It cannot be opened ({type(error).__name__}).")
    if len(content) > LARGEST_FILE:
        return Submission(file, {}, f"It is over {LARGEST_FILE / 10**6:g} MB.")
    try:
        return Submission(file, parse(content))
    except ValueError as error:
        return Submission(file, {}, str(error))


def read_submissions(path: Path) -> list[Submission]:
    """Every file but the hidden ones, in order of name."""
    with _files(path) as files:
        shown = [(encodable(name), opener) for name, opener in files if not _is_hidden(name)]
        return sorted((_read(*file) for file in shown), key=lambda read: read.file)


def _is_hidden(file: str) -> bool:
    return PurePosixPath(file).name.startswith(".")
