"""Writing files, so that none is left half done and no work is lost."""

import itertools
import os
import re
import secrets
from pathlib import Path

import pandas as pd

MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# How text begins if a spreadsheet would take it for a formula, a number, a truth value or a date.
NOT_TEXT = rf"(?i)[\W\d]|(true|false)$|({MONTHS})[a-z]*\W*\d"


def write_whole(path: Path, content: bytes, permissions: int = 0o666) -> None:
    """Write beside `path` and then rename, so that it holds the old content or all of the new."""
    if not path.parent.is_dir():
        raise ValueError(f"{path} cannot be written: there is no folder {path.parent}.")
    part = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        part.touch(permissions)
        with part.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def save(path: Path, content: bytes) -> None:
    """Write a file whole. If a different one has that name, keep a copy of it."""
    if path.exists():
        earlier = path.read_bytes()
        if earlier == content:
            return
        names = (path.with_stem(f"{path.stem}-earlier-{n}") for n in itertools.count(1))
        copy = next(name for name in names if not name.exists())
        write_whole(copy, earlier, path.stat().st_mode)
        print(f"Kept the earlier {path.name} as {copy}.")
    write_whole(path, content)


def _as_text(value: object) -> object:
    if not isinstance(value, str):
        return value
    # Where semicolons part cells, ";=" would start a formula.
    text = " ".join(value.replace(";", "; ").split())
    return f"'{text}" if re.match(NOT_TEXT, text) else text


def for_spreadsheet(table: pd.DataFrame) -> bytes:
    """A CSV in which a spreadsheet will take no text for a formula, a number or a date."""
    text = table.map(_as_text).to_csv(index=False, float_format="%.6g")
    return text.encode("utf-8-sig")
