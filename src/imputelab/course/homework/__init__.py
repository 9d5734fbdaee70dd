"""The homework: a trial of their own for each student, and marks for their answers.

`trial` makes a table, `answers` reads what a student says of it, and `marking` judges that.
`student` is the notebook's side, and `command` the teacher's. The command reads a `class_list`
and the `submissions`, draws up a `report`, and writes its `files`.
"""

from .answers import NUMBERS
from .command import main
from .marking import FORMULA, MARKS
from .report import plot_class
from .student import hand_in, practice_file
from .trial import PATIENTS, Trial

__all__ = [
    "FORMULA",
    "MARKS",
    "NUMBERS",
    "PATIENTS",
    "Trial",
    "hand_in",
    "main",
    "plot_class",
    "practice_file",
]
