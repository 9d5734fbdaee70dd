"""What the homework's notebook calls."""

import io
import json
import re
from pathlib import Path

from .answers import NUMBERS, blanks, tidy
from .files import write_whole
from .marking import MARKS
from .trial import PRACTICE, Trial


def practice_file() -> io.StringIO:
    """A table that is the same for everyone, for `pd.read_csv`."""
    return io.StringIO(Trial(PRACTICE, PRACTICE).csv)


def hand_in(trial: str, paragraph: str, **numbers: object) -> None:
    """Write the file of answers in the current folder. For the practice table, mark them."""
    if not re.fullmatch(f"T[0-9a-f]{{10}}|{PRACTICE}", str(trial)):
        raise ValueError(f"trial must be the code in your table's last column, not {trial!r}.")
    if all(numbers.get(name) is ... for name in NUMBERS):
        print("Not attempted.")
        return
    answers = tidy({"trial": trial, "paragraph": paragraph, **numbers})
    if missing := blanks(answers):
        print(f"Still to do, as one number each: {', '.join(missing)}.")
    if not answers["paragraph"]:
        print("Still to do: the paragraph.")
    if trial == PRACTICE:
        marks, remarks = Trial(PRACTICE, PRACTICE).mark(answers)
        print(f"Practice: {sum(marks.values())} of {sum(MARKS.values())}.", *remarks, sep="\n")
        print("Now set `path` to your own table, to get a file to hand in.")
        return
    path = Path(f"answers-{trial}.json")
    write_whole(path, json.dumps(answers, indent=2).encode())
    print(f"Hand in {path.resolve()}")
