"""Who sent a file, as far as its name tells."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

from .class_list import ClassList

# doejane_LATE_101_5001_answers.json: the name, perhaps LATE, the user's ID and the file's.
CANVAS_FILE = r"(?:^|/)[^/]*?_(\d+)_\d+_[^/]*$"
# Jane Doe_31_assignsubmission_file, as a folder or as the start of a file's name.
MOODLE_FILE = r"([^/_]+)_\d+_assignsubmission_"
COUNT_OR_YEAR = r"\d{1,4}"


@dataclass(frozen=True)
class Sender:
    """The students whom a file's name fits: none, one, or several who share a name."""

    students: frozenset[str]
    # False where the name may hold an identifier by chance, as "draft 1" does.
    certain: bool


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold()))


def _name_words(name: str) -> tuple[str, ...]:
    """Moodle drops apostrophes from a file's name, and a site may put the surname first."""
    return tuple(sorted(_words(name.replace("'", ""))))


class Senders:
    def __init__(self, students: ClassList) -> None:
        self.by_canvas_id: dict[str, set[str]] = defaultdict(set)
        self.by_name: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self.by_identifier: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for student in students.rows:
            if students.is_canvas:
                self.by_canvas_id[students.cell(student, "id")].add(student)
            self.by_name[_name_words(students.name(student) or student)].add(student)
            self.by_identifier[_words(student)].add(student)
        self.most_words = max(map(len, self.by_identifier))

    def of(self, file: str) -> Sender:
        canvas = re.search(CANVAS_FILE, file)
        if canvas and (students := self.by_canvas_id.get(canvas[1])):
            return Sender(frozenset(students), certain=True)
        moodle = re.search(MOODLE_FILE, file)
        if moodle and (students := self.by_name.get(_name_words(moodle[1]))):
            return Sender(frozenset(students), certain=True)
        return self._first_mentioned(_words(file))

    def _first_mentioned(self, words: tuple[str, ...]) -> Sender:
        """A folder, or a prefix, comes before whatever the student called the file."""
        for start in range(len(words)):
            for length in range(self.most_words, 0, -1):
                mention = words[start : start + length]
                if students := self.by_identifier.get(mention):
                    by_chance = start > 0 or re.fullmatch(COUNT_OR_YEAR, "".join(mention))
                    return Sender(frozenset(students), certain=not by_chance)
        return Sender(frozenset(), certain=False)
