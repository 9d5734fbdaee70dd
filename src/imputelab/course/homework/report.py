"""The class's marks: whose file is whose, a row for each student, and the plot."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
lazy from matplotlib.figure import Figure

from .answers import number
from .class_list import ClassList
from .marking import MARKS
from .senders import Sender, Senders
from .submissions import Submission
from .trial import Trial
lazy from ...plots import plot_intervals

INTERVAL = ["estimate", "ci_low", "ci_high"]
WORDS_ALLOWED = 200
# A cell in Excel holds 32,767 characters, and each semicolon gains a space on the way there.
LONGEST_PARAGRAPH = 16_000
PLOT_EDGE = 10  # mmHg; one wild answer must not squash the rest

type Sent = list[tuple[Submission, Sender]]


def _owners_files(student: str, sent: Sent) -> list[Submission]:
    """Of the files that quote a student's table, those most likely to be that student's."""
    named = [file for file, sender in sent if student in sender.students]
    unnamed = [file for file, sender in sent if not sender.students]
    doubtful = [file for file, sender in sent if not sender.certain]
    return named or unnamed or doubtful


def _paragraph(text: str) -> tuple[str, list[str]]:
    """The paragraph for its cell, and any remarks on it."""
    if not text:
        return "", ["No paragraph."]
    remarks = []
    if (words := len(text.split())) > WORDS_ALLOWED:
        remarks.append(f"The paragraph has {words:,} words.")
    if len(text) > LONGEST_PARAGRAPH:
        remarks.append(f"The paragraph is cut at {LONGEST_PARAGRAPH:,} characters: see the file.")
    return text[:LONGEST_PARAGRAPH], remarks


def _marked(trial: Trial, files: list[Submission]) -> tuple[dict[str, Any], list[str]]:
    """One student's cells and remarks. Without one clear set of answers, there are no marks."""
    if not files:
        return {}, ["No answers found."]
    answers = files[0].answers
    if any(file.answers != answers for file in files):
        return {}, ["The files differ: keep one."]
    marks, remarks = trial.mark(answers)
    paragraph, on_paragraph = _paragraph(str(answers["paragraph"]))
    cells = {
        "total": sum(marks.values()),
        **{f"{name}_mark": mark for name, mark in marks.items()},
        **{name: number(answers[name]) for name in INTERVAL},
        "paragraph": paragraph,
    }
    return cells, remarks + on_paragraph


def _unmarkable(file: Submission) -> str:
    fault = file.fault or (
        f"Its trial, {str(file.answers['trial'])[:20]!r}, is none of this class's. "
        "Are the secret and the identifiers those that made the tables?"
    )
    return f"{file.file!r}: not marked. {fault}"


def _copy(file: Submission, sender: Sender, owner: str) -> str:
    who = " or ".join(map(repr, sorted(sender.students))) or "an unknown sender"
    return f"A copy? {file.file!r}, from {who}, quotes the table of {owner!r}."


def identities(students: ClassList) -> pd.DataFrame:
    """Each identifier, with the name where the list has one."""
    table = pd.DataFrame({"student": list(students.rows)})
    if students.name_keys:
        table["name"] = [students.name(student) for student in students.rows]
    return table


def mark_class(
    students: ClassList, trials: Mapping[str, Trial], files: Sequence[Submission]
) -> pd.DataFrame:
    """One row for each student. Whatever needs the teacher's eye is printed, too."""
    senders = Senders(students)
    owners = {trial.code: student for student, trial in trials.items()}
    quoting: dict[str, Sent] = defaultdict(list)
    notes: dict[str, list[str]] = defaultdict(list)

    def report(note: str, concerned: frozenset[str]) -> None:
        print(note)
        for student in concerned:
            notes[student].append(note)

    for file in files:
        sender = senders.of(file.file)
        if owner := owners.get(str(file.answers.get("trial"))):
            quoting[owner].append((file, sender))
        else:
            report(_unmarkable(file), sender.students)

    chosen = {student: _owners_files(student, quoting[student]) for student in trials}
    for owner, sent in quoting.items():
        for file, sender in sent:
            from_another = sender.students and owner not in sender.students
            if from_another or file not in chosen[owner]:
                report(_copy(file, sender, owner), sender.students | {owner})
        if len(chosen[owner]) > 1:
            names = [file.file for file in chosen[owner]]
            report(f"A copy? {names} all quote the table of {owner!r}.", frozenset({owner}))

    rows = []
    for student, trial in trials.items():
        cells, remarks = _marked(trial, chosen[student])
        if not cells:
            print(f"{student!r}: not marked.", *remarks)
        cells["remarks"] = " ".join(remarks + notes[student])
        cells["truth"] = trial.truth
        cells["file"] = ", ".join(file.file for file in chosen[student])
        rows.append(cells)
    marks = [f"{name}_mark" for name in MARKS]
    columns = ["total", *marks, "remarks", *INTERVAL, "truth", "file", "paragraph"]
    return identities(students).join(pd.DataFrame(rows, columns=columns))


def plot_class(marks: pd.DataFrame) -> Figure:
    """Each interval less its own truth, with no names, so that the class may see it."""
    runs = marks[INTERVAL].sub(marks["truth"], axis=0).dropna()
    runs = runs.clip(-2 * PLOT_EDGE, 2 * PLOT_EDGE)
    runs["method"] = (marks["interval_mark"] > 0).map({True: "Sound", False: "Not sound"})
    runs = runs.sort_values("estimate")  # the list's order would tell whose is whose
    groups = sorted(set(runs["method"].dropna()), reverse=True)
    height = (1.8 + 0.03 * len(runs)) * max(len(groups), 1)
    figure = Figure(figsize=(5, height), layout="constrained")
    for at, group in enumerate(groups):
        distances = runs.loc[runs["method"] == group, INTERVAL].abs()
        reach = min(distances.max(axis=None) + 0.2, PLOT_EDGE)
        beyond = sum(distances["estimate"] > PLOT_EDGE)
        ax = figure.add_subplot(len(groups), 1, at + 1, xlim=(-reach, reach))
        plot_intervals(runs, group, truth=0, most=len(runs), ax=ax)
        ax.set_xlabel("estimate − truth, mmHg" + (f" ({beyond} off the scale)" if beyond else ""))
    return figure
