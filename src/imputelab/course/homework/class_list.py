"""The class list, which may be Canvas's or Moodle's export, and the file that goes back."""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

# Headings are compared in lower case.
CANVAS_NAMES = ("student", "firstname", "lastname")
# In the order that Canvas's importer needs.
CANVAS_IDENTITY = (
    "student",
    "lastname",
    "firstname",
    "id",
    "sis user id",
    "sis login id",
    "integration id",
    "root account",
    "section",
)
MOODLE_NAMES = ("first name", "last name", "surname")
MOODLE_IDENTIFIERS = ("email address", "id number", "username")
POINTS_POSSIBLE = "Points Possible"
ITEM = "Homework numbers"
FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class ClassList:
    """`rows` holds each student's cells, as they came, under that student's identifier."""

    headings: list[str]
    column: str
    rows: dict[str, list[str]]

    @property
    def keys(self) -> list[str]:
        return [heading.strip().casefold() for heading in self.headings]

    @property
    def is_canvas(self) -> bool:
        return _is_canvas(self.keys)

    @property
    def name_keys(self) -> list[str]:
        known = CANVAS_NAMES if self.is_canvas else MOODLE_NAMES
        return [key for key in known if key in self.keys]

    def cell(self, student: str, key: str) -> str:
        return self.rows[student][self.keys.index(key)]

    def name(self, student: str) -> str:
        return " ".join(self.cell(student, key) for key in self.name_keys)


def _is_canvas(keys: list[str]) -> bool:
    return "id" in keys and "section" in keys and any(key in keys for key in CANVAS_NAMES)


def _describes_assignments(cells: list[str], keys: list[str]) -> bool:
    """Canvas puts rows for "Points Possible" and "Manual Posting" under its headings."""
    if POINTS_POSSIBLE in cells:
        return True
    identity = [cell for key, cell in zip(keys, cells) if key in CANVAS_IDENTITY]
    return _is_canvas(keys) and not any(identity)


def _usual_column(keys: list[str], canvas_column: str) -> str:
    if _is_canvas(keys):
        return canvas_column
    if "student" not in keys and "email address" in keys:
        return "email address"  # Moodle's ID number is often blank
    return "student"


def _records(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each record of a CSV, with the line on which it starts."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except UnicodeDecodeError:
            raise ValueError(f"Save {path} as UTF-8 (in Excel, 'CSV UTF-8').") from None
        except csv.Error as error:
            raise ValueError(
                f"{path}, line {line}: {error}. Check that its quotes are closed, "
                "and that commas part its cells."
            ) from None


def _swallows_a_row(cell: str, columns: int) -> bool:
    """Two stray quotes make one cell of the rows between them. A note may have lines, too."""
    return any(line.count(",") >= columns - 1 for line in cell.splitlines()[1:])


def read_class(path: Path, column: str | None = None, canvas_column: str = "id") -> ClassList:
    """The students, each once. `column` heads their identifiers, if the usual one does not."""
    records = _records(path)
    _, headings = next(records, (1, []))
    keys = [heading.strip().casefold() for heading in headings]
    key = (column or _usual_column(keys, canvas_column)).casefold()
    if key not in keys:
        raise ValueError(
            f"{path} has no heading {column or key!r}, only {headings}. Put the headings on its "
            "first line, with commas between them, or name another with --column."
        )
    if keys.count(key) > 1:
        raise ValueError(f"{path} has the heading {column or key!r} twice. Rename one.")
    is_export = _is_canvas(keys) or _usual_column(keys, canvas_column) != "student"
    rows: dict[str, list[str]] = {}
    for line, cells in records:
        where = f"{path}, line {line}"
        cells += [""] * (len(keys) - len(cells))
        student = cells[keys.index(key)].strip()
        swallowed = "\n" in student or any(_swallows_a_row(cell, len(keys)) for cell in cells)
        if swallowed or any(cells[len(keys) :]):
            raise ValueError(f"{where} does not fit the headings. Check its commas and quotes.")
        if _describes_assignments(cells, keys):
            continue
        if is_export and rows.get(student, cells) != cells:
            raise ValueError(f"{where}: two students are {student!r}. Use another --column.")
        if student and student not in rows:
            rows[student] = cells
        else:
            print(f"{where}: skipped, as {student!r} is blank or a repeat.")
    if not rows:
        raise ValueError(f"{path} lists no students under {column or key!r}.")
    return ClassList(headings, key, rows)


def _identity_keys(students: ClassList) -> list[str]:
    """The columns by which the gradebook knows a student."""
    if students.is_canvas:
        return [key for key in CANVAS_IDENTITY if key in students.keys]
    # Moodle gives the mark of a row with a blank identifier to the student above it.
    filled = [
        key
        for key in MOODLE_IDENTIFIERS
        if key in students.keys and all(students.cell(student, key) for student in students.rows)
    ]
    wanted = {students.column, *students.name_keys, *filled}
    return [key for key in students.keys if key in wanted]


def gradebook(students: ClassList, totals: Mapping[str, int], out_of: int) -> bytes:
    """The CSV to import. It leaves out the unmarked, since a blank would erase a mark."""
    keys = _identity_keys(students)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*(students.headings[students.keys.index(key)] for key in keys), ITEM])
    if students.is_canvas:
        writer.writerow([POINTS_POSSIBLE, *[""] * (len(keys) - 1), out_of])
    for student, total in totals.items():
        cells = {key: students.cell(student, key) for key in keys}
        for key in students.name_keys:
            # Students may edit their names, and neither gradebook needs one.
            if cells[key].lstrip().startswith(FORMULA_STARTS):
                cells[key] = ""
        writer.writerow([*(cells[key] for key in keys), total])
    return text.getvalue().encode()
