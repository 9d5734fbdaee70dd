"""Every exercise's expected answer and likely mistakes, one file per level."""

from ..questions import Question
from . import level_1, level_2, level_3, level_4, level_5

LEVELS = (level_1, level_2, level_3, level_4, level_5)
QUESTIONS: frozendict[str, Question] = frozendict({**level.QUESTIONS for level in LEVELS})
