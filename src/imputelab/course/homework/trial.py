"""Each student's trial. A secret and an identifier give the same table in every release."""

import hashlib
import hmac
import secrets
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import special

from . import marking

PATIENTS = 4000
PRACTICE = "practice"
# Under a secret that begins so, the trials differ in their noise, and deletion's bias with it.
# Under any other, that bias is always about 3 mmHg, which a student could simply subtract.
VARIED = "varied-"
# Far enough apart that no one number corrects deletion on most tables.
LEAST_NOISE = 0.2
MOST_NOISE = 1.2


def new_secret() -> str:
    return VARIED + secrets.token_hex(16)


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
        if secret.startswith(VARIED):
            noise *= LEAST_NOISE * (MOST_NOISE / LEAST_NOISE) ** u[0, 1]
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

    def mark(self, answers: Mapping[str, object]) -> tuple[dict[str, int], list[str]]:
        """Marks and remarks. They follow from the table, not the truth, so luck plays no part."""
        return marking.mark(self.observed, answers)
