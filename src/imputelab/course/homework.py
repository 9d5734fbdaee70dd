"""The homework: a trial of their own for each student, and marks for their answers."""

import argparse
import csv
import hashlib
import hmac
import io
import json
import re
import secrets
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import special
lazy import statsmodels.formula.api as smf
lazy from matplotlib.figure import Figure

lazy from .. import plot_intervals

FORMULA = "week12 ~ drug + baseline"
PATIENTS = 4000
MARKS = frozendict({"holes": 1, "deletion": 1, "estimate": 2, "interval": 2})
NUMBERS = ["holes", "deletion", "estimate", "ci_low", "ci_high"]
# In mmHg from the likelihood's estimate. Weighting strays by about 0.3, and deletion by about 3.
TOLERANCE = 1.5
# Widths, as multiples of the width that the table would have given without its holes.
NARROWEST, ONE_TABLE, WIDEST = 0.96, 1.03, 3.0
PRACTICE = "practice"


class Trial:
    """One student's trial. `csv` is all that the student gets."""

    def __init__(self, student: str, secret: str) -> None:
        key = hmac.digest(secret.encode(), student.encode(), "sha256")
        # NumPy may change its streams between releases; a hash's output never changes.
        stream = hashlib.shake_256(key).digest(4 * 10 * PATIENTS)
        u = (np.frombuffer(stream, "<u4").reshape(10, PATIENTS) + 0.5) / 2**32
        self.truth = float(-6 - 10 * u[0, 0])

        drug = (u[1] < 0.5).astype(int)
        baseline = np.round(140 + 30 * u[2])
        response = 24 * (u[3] + u[4] - 1)  # bounded, so that no patient gets an enormous weight
        week4 = np.round(75 + baseline / 2 + self.truth / 2 * drug + response)
        noise = 0.9 * response + 8 * special.ndtri(u[5])
        week12 = np.round(65 + baseline / 2 + self.truth * drug + noise)
        # The chance of leaving depends on complete columns alone, which is what weighting needs.
        left = u[6] < special.expit(0.1 * (week4 - 152) - 2.5 * drug)
        self.complete = pd.DataFrame(
            {"drug": drug, "baseline": baseline, "week4": week4, "week12": week12}
        ).astype(int)
        self.observed = self.complete.assign(week12=np.where(left, np.nan, week12))

        spellings = np.array([["placebo", "Placebo", "placebo "], ["drug", "Drug", "DRUG"]])
        table = self.complete.drop(columns="drug")
        table.insert(0, "patient", [f"P{number + 1:04}" for number in range(PATIENTS)])
        table.insert(1, "arm", spellings[drug, np.digitize(u[7], [0.8, 0.9])])
        table["week12"] = table["week12"].astype(str).mask(left, np.where(u[8] < 0.3, "999", ""))
        table = table.loc[table.index.repeat(1 + (u[9] < 0.02))]
        # Answers quote this digest, so they are never marked against another table.
        digest = hashlib.sha256(table.to_csv(lineterminator="\n").encode()).hexdigest()
        self.code = "T" + digest[:10] if secret != PRACTICE else PRACTICE
        self.csv = table.assign(trial=self.code).to_csv(index=False, lineterminator="\n")

    def mark(self, answers: dict[str, Any]) -> tuple[dict[str, int], list[str]]:
        """Marks and remarks. They follow from the table, not the truth, so luck plays no part."""
        holes, deletion, estimate, low, high = (_number(answers.get(name)) for name in NUMBERS)
        seen = self.observed
        # With holes in the outcome alone, regression imputation gives the likelihood's estimate.
        fills = smf.ols(f"{FORMULA} + week4", seen).fit().predict(seen)
        best, deleted, full = (
            smf.ols(FORMULA, table).fit()
            for table in (seen.fillna({"week12": fills}), seen, self.complete)
        )
        width = (high - low) / np.ptp(full.conf_int().loc["drug"]).item()
        same = abs(deletion - deleted.params["drug"]) <= 0.01
        close = abs(estimate - best.params["drug"]) <= TOLERANCE
        faults = {
            "holes": holes != seen["week12"].isna().sum() and "The count of holes is wrong.",
            "deletion": not same and "Deletion's estimate is wrong.",
            "estimate": not close and "The estimate is not one that a sound method gives.",
            "interval": _interval_fault(close and low < estimate < high, width),
        }
        blanks = _blanks(answers)
        remarks = [f"No number for {name}." for name in blanks]
        remarks += [fault for name, fault in faults.items() if fault and name not in blanks]
        if not faults["interval"] and width < ONE_TABLE:
            # Five sound imputations sometimes give this too, so it cannot cost a mark.
            remarks.append("The interval is hardly wider than with no holes: too few imputations?")
        return {name: 0 if faults[name] else MARKS[name] for name in MARKS}, remarks


def _interval_fault(surrounds: bool, width: float) -> str:
    if not surrounds:
        return "The interval does not surround a sound estimate."
    if NARROWEST <= width <= WIDEST:
        return ""
    return f"The interval is too {'narrow' if width < NARROWEST else 'wide'}."


def _number(value: object) -> float:
    """NaN, which earns no mark, for whatever is not a finite number."""
    try:
        number = float(str(value))
    except ValueError:
        return np.nan
    return number if np.isfinite(number) else np.nan


def _blanks(answers: dict[str, Any]) -> list[str]:
    return [name for name in NUMBERS if np.isnan(_number(answers.get(name)))]


def practice_file() -> io.StringIO:
    """A table that is the same for everyone, for `pd.read_csv`."""
    return io.StringIO(Trial(PRACTICE, PRACTICE).csv)


def hand_in(trial: str, paragraph: str, **numbers: Any) -> None:
    """Write the file of answers in the current folder. For the practice table, mark them."""
    if not re.fullmatch(f"T[0-9a-f]{{10}}|{PRACTICE}", str(trial)):
        raise ValueError(f"trial must be the code in your table's last column, not {trial!r}.")
    if blanks := _blanks(numbers):
        if all(numbers.get(name) is ... for name in NUMBERS):
            print("Not attempted.")
            return
        print(f"Still to do, as one number each: {', '.join(blanks)}.")
    answers = {name: None if name in blanks else _number(numbers[name]) for name in NUMBERS}
    if trial == PRACTICE:
        marks, remarks = Trial(PRACTICE, PRACTICE).mark(answers)
        print(f"Practice: {sum(marks.values())} of {sum(MARKS.values())}.", *remarks, sep="\n")
        print("Now set `path` to your own table, to get a file to hand in.")
        return
    path = Path(f"answers-{trial}.json")
    text = json.dumps({"trial": trial, **answers, "paragraph": paragraph.strip()}, indent=2)
    path.write_text(text, encoding="utf-8")
    print(f"Hand in {path.resolve()}")


def read_class(path: Path, column: str = "student") -> list[str]:
    """The identifiers under the heading `column`, as text, each once."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file, restval="", skipinitialspace=True)
        reader.fieldnames = [name.strip().casefold() for name in reader.fieldnames or []]
        if column.casefold() not in reader.fieldnames:
            raise ValueError(
                f"{path} has no heading {column!r}, only {reader.fieldnames}. Put the headings "
                "on its first line, with commas between them, or name another with --column."
            )
        students = []
        for row in reader:
            student, where = row[column.casefold()].strip(), f"{path}, line {reader.line_num}"
            if any(row.get(None, [])) or "\n" in student:
                raise ValueError(f"{where} does not fit the headings. Check its commas and quotes.")
            if student and student not in students:
                students.append(student)
            else:
                print(f"{where}: skipped, as {student!r} is blank or a repeat.")
    if not students:
        raise ValueError(f"{path} lists no students under {column!r}.")
    return students


def read_secret(path: Path) -> str:
    secret = path.read_text(encoding="utf-8-sig").strip()
    if len(secret) < 20:  # a student can try guesses against their own table
        raise ValueError(f"The secret in {path} could be guessed. Use 20 characters or more.")
    return secret


def _one_line(value: object) -> str:
    """A student's text, fit for a cell. Where semicolons part cells, ";=" would start a formula."""
    text = str(value)[:5000].encode(errors="replace").decode()
    return " ".join(text.replace(";", "; ").split())


def _save(table: pd.DataFrame, path: Path) -> None:
    """Write a CSV in which a spreadsheet will take no text for a formula, a number or a date."""
    months = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
    risky = re.compile(rf"[\W\d]|(true|false)$|({months})[a-z]*\W*\d", re.IGNORECASE)
    table = table.map(lambda v: f"'{v}" if isinstance(v, str) and risky.match(v) else v)
    table.to_csv(path, index=False, float_format="%.6g", encoding="utf-8-sig")


def make_tables(students: Sequence[str], secret: str, folder: Path) -> None:
    """Write each student's table, and an index that says whose it is."""
    trials = {student: Trial(student, secret) for student in students}
    # The code keeps apart the names that differ only in case or in punctuation.
    names = {s: re.sub(r"\W+", "_", s)[:40] + f"-{t.code}.csv" for s, t in trials.items()}
    earlier = {path.name for path in folder.glob("*-T??????????.csv")}
    if earlier and earlier.isdisjoint(names.values()):
        raise ValueError(f"{folder} holds tables from another secret or class. Use a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for student, trial in trials.items():
        (folder / names[student]).write_bytes(trial.csv.encode())
    _save(pd.DataFrame(names.items(), columns=["student", "file"]), folder / "index.csv")
    print(f"Wrote {len(names)} tables. {folder / 'index.csv'} says which is whose.")


def _read_answers(folder: Path, codes: set[str]) -> dict[str, dict[str, dict[str, Any]]]:
    """For each trial's code, the answers in each file that quotes it."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder of answers.")
    found: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    for path in sorted(folder.rglob("[!.]*")):
        if not path.is_file():
            continue
        name = _one_line(path.relative_to(folder).as_posix())
        try:
            answers = json.loads(path.read_bytes())
            code = str(answers["trial"])
        except OSError, ValueError, KeyError, TypeError, RecursionError:
            print(f"{name!r}: not marked. It is not a readable file of answers.")
            continue
        if code in codes:
            found[code][name] = answers
        else:
            print(
                f"{name!r}: not marked. Its trial, {code[:20]!r}, is none of this class's. "
                "Are the secret, the identifiers and imputelab those that made the tables?"
            )
    return found


def mark_class(students: Sequence[str], secret: str, folder: Path) -> pd.DataFrame:
    """One row per student. Without one clear set of answers, the marks stay blank."""
    trials = {student: Trial(student, secret) for student in students}
    found = _read_answers(folder, {trial.code for trial in trials.values()})
    rows = []
    for student, trial in trials.items():
        files = found[trial.code]
        row: dict[str, Any] = {"student": student, "file": ", ".join(files), "truth": trial.truth}
        if len({json.dumps(answers) for answers in files.values()}) == 1:
            answers = next(iter(files.values()))
            marks, remarks = trial.mark(answers)
            row |= {f"{name}_mark": mark for name, mark in marks.items()}
            row |= {name: _number(answers.get(name)) for name in NUMBERS[2:]}
            row |= {"total": sum(marks.values()), "remarks": " ".join(remarks)}
            row["paragraph"] = _one_line(answers.get("paragraph") or "")
        else:
            row["remarks"] = f"{list(files)} differ: keep one." if files else "No answers found."
            print(f"{student!r}: not marked. {row['remarks']}")
        rows.append(row)
    columns = ["student", "total", *(f"{name}_mark" for name in MARKS), "remarks", *NUMBERS[2:]]
    return pd.DataFrame(rows, columns=[*columns, "truth", "file", "paragraph"])


def plot_class(marks: pd.DataFrame) -> Figure:
    """Each interval less its own truth, with no names, so that the class may see it."""
    edge = 10  # one wild answer must not squash the rest
    runs = marks[NUMBERS[2:]].sub(marks["truth"], axis=0).dropna().clip(-2 * edge, 2 * edge)
    runs["method"] = (marks["interval_mark"] > 0).map({True: "Sound", False: "Not sound"})
    runs = runs.sort_values("estimate")  # the list's order would tell whose is whose
    groups = sorted(set(runs["method"]), reverse=True)
    height = (1.8 + 0.03 * len(runs)) * max(len(groups), 1)
    figure = Figure(figsize=(5, height), layout="constrained")
    for at, group in enumerate(groups):
        distances = runs.loc[runs["method"] == group, NUMBERS[2:]].abs()
        reach, beyond = min(distances.max(axis=None) + 0.2, edge), sum(distances["estimate"] > edge)
        ax = figure.add_subplot(len(groups), 1, at + 1, xlim=(-reach, reach))
        plot_intervals(runs, group, truth=0, most=len(runs), ax=ax)
        ax.set_xlabel("estimate − truth, mmHg" + (f" ({beyond} off the scale)" if beyond else ""))
    return figure


def main(arguments: Sequence[str] | None = None) -> None:
    # With abbreviations, `--secret words` would put the words into a file's name.
    parser = argparse.ArgumentParser("homework", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("command", choices=["tables", "mark"], help="make the tables, or mark the answers")
    add("students", type=Path, help="the class list, a CSV file")
    add("folder", type=Path, help="where the tables go, or where the answers are")
    add("marks", type=Path, nargs="?", default="marks.csv", help="the CSV that mark writes")
    add("--column", default="student", help="the identifiers' heading; default: %(default)s")
    add("--secret-file", type=Path, default="secret.txt", help="default: %(default)s")
    args = parser.parse_intermixed_args(arguments)
    try:
        students = read_class(args.students, args.column)
        if args.command == "tables":
            if args.folder.resolve() in args.secret_file.resolve().parents:
                raise ValueError(f"The secret must not lie in {args.folder}, which is given out.")
            if not args.secret_file.exists():
                args.secret_file.touch(mode=0o600)
                args.secret_file.write_text(secrets.token_hex(16) + "\n", encoding="utf-8")
                print(f"Wrote a new secret to {args.secret_file}. Keep it: marking needs it.")
            make_tables(students, read_secret(args.secret_file), args.folder)
            return
        if args.marks.exists() or args.marks.suffix.lower() != ".csv":
            raise ValueError(f"{args.marks} must be a new .csv file, so that no work is lost.")
        marks = mark_class(students, read_secret(args.secret_file), args.folder)
        if not (marked := marks["total"].count()):
            raise ValueError(f"Nothing in {args.folder} could be marked.")
        _save(marks, args.marks)
        plot_class(marks).savefig(plot := args.marks.with_suffix(".png"), dpi=200)
        print(f"Marked {marked} of {len(marks)} students. Wrote {args.marks} and {plot}.")
    except UnicodeDecodeError:
        sys.exit(f"Save {args.students} and {args.secret_file} as UTF-8 (in Excel, 'CSV UTF-8').")
    except (OSError, ValueError, csv.Error) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that cannot be printed must stop nothing
        sys.stdout.reconfigure(errors="backslashreplace")
    main()
