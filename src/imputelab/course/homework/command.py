"""Make a trial for each student, or mark their answers."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from .class_list import ClassList, gradebook, read_class
from .files import for_spreadsheet, save, write_whole
from .marking import MARKS
from .report import identities, mark_class, plot_class
from .submissions import read_submissions
from .trial import VARIED, Trial, new_secret

SHORTEST_SECRET = 20  # a student can try guesses against their own table
OWNER_ONLY = 0o600


def _read_secret(path: Path) -> str:
    try:
        secret = path.read_text(encoding="utf-8-sig").strip()
    except FileNotFoundError:
        raise ValueError(f"There is no {path}. Name the secret with --secret-file.") from None
    except UnicodeDecodeError:
        raise ValueError(f"Save {path} as UTF-8.") from None
    if len(secret.removeprefix(VARIED)) < SHORTEST_SECRET:
        raise ValueError(
            f"The secret in {path} could be guessed. "
            f"Use {SHORTEST_SECRET} characters or more, after {VARIED!r}."
        )
    return secret


def _read_trials(args: argparse.Namespace, secret: str) -> tuple[ClassList, dict[str, Trial]]:
    # A secret fixes its tables for good, and a plain one makes them from the heading `student`.
    canvas_column = "id" if secret.startswith(VARIED) else "student"
    students = read_class(args.students, args.column, canvas_column)
    return students, {student: Trial(student, secret) for student in students.rows}


def _table_name(student: str, trial: Trial) -> str:
    """The code keeps apart the names that differ only in case or in punctuation."""
    return re.sub(r"\W+", "_", student)[:40] + f"-{trial.code}.csv"


def _make_tables(args: argparse.Namespace) -> None:
    folder = args.folder
    if folder.resolve() in args.secret_file.resolve().parents:
        raise ValueError(f"The secret must not lie in {folder}, which is given out.")
    is_new = not args.secret_file.exists()
    secret = new_secret() if is_new else _read_secret(args.secret_file)
    students, trials = _read_trials(args, secret)
    names = [_table_name(student, trial) for student, trial in trials.items()]
    earlier = {path.name for path in folder.glob("*-T??????????.csv")}
    if earlier and earlier.isdisjoint(names):
        raise ValueError(f"{folder} holds tables from another secret or class. Use a new folder.")

    if is_new:
        write_whole(args.secret_file, f"{secret}\n".encode(), OWNER_ONLY)
        print(f"Wrote a new secret to {args.secret_file}. Keep it: marking needs it.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, trial in zip(names, trials.values()):
        save(folder / name, trial.csv.encode())
    index = folder / "index.csv"
    save(index, for_spreadsheet(identities(students).assign(file=names)))
    print(f"Wrote {len(names)} tables. {index} says which is whose.")
    if not secret.startswith(VARIED):
        print(
            "With this secret, deletion has much the same bias in every table, so a student can "
            f"guess it. For a class that has no tables yet, begin the secret with {VARIED!r}."
        )


def _mark(args: argparse.Namespace) -> None:
    if args.marks.exists() or args.marks.suffix.lower() != ".csv":
        raise ValueError(f"{args.marks} must be a new .csv file, so that no work is lost.")
    secret = _read_secret(args.secret_file)
    files = read_submissions(args.folder)
    students, trials = _read_trials(args, secret)
    marks = mark_class(students, trials, files)
    totals = marks.set_index("student")["total"].dropna().astype(int).to_dict()
    if not totals:
        raise ValueError(f"Nothing in {args.folder} could be marked.")

    picture = io.BytesIO()
    plot_class(marks).savefig(picture, format="png", dpi=200)
    plot = args.marks.with_suffix(".png")
    upload = args.marks.with_stem(f"{args.marks.stem}-gradebook")
    save(plot, picture.getvalue())
    save(upload, gradebook(students, totals, out_of=sum(MARKS.values())))
    # Last, so that an interrupted run can simply be repeated.
    save(args.marks, for_spreadsheet(marks))
    print(f"Marked {len(totals)} of {len(marks)} students.")
    print(f"Wrote {args.marks} to read, {upload} to import and {plot} to show.")


def main(arguments: Sequence[str] | None = None) -> None:
    # With abbreviations, `--secret words` would put the words into a file's name.
    parser = argparse.ArgumentParser("homework", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("command", choices=["tables", "mark"], help="make the tables, or mark the answers")
    add("students", type=Path, help="the class list, or Canvas's or Moodle's export, as CSV")
    add("folder", type=Path, help="where the tables go; or the answers, as a folder or a zip")
    add("marks", type=Path, nargs="?", default="marks.csv", help="the CSV that mark writes")
    add("--column", help="the identifiers' heading; default: student, ID or Email address")
    add("--secret-file", type=Path, default="secret.txt", help="default: %(default)s")
    args = parser.parse_intermixed_args(arguments)
    try:
        if args.command == "tables":
            _make_tables(args)
        else:
            _mark(args)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
