"""After Run All, every untouched starter says so, and every solution passes its check."""

from imputelab.course.exercises import VERDICTS

assert {verdict for _, verdict in VERDICTS} <= {"Not attempted.", "Correct."}, VERDICTS
assert set(dict(VERDICTS).values()) == {"Correct."}, VERDICTS
