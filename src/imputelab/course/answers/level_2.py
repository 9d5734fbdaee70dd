"""Level 2: Application."""

from math import nan, sqrt

from ..questions import Question, Value

QUESTIONS: dict[str, Question] = {
    "L2.1a": Value(
        "Which value fills the hole?",
        10,
        {"You divided by five. The hole is not a zero: only four values are observed.": 8},
    ),
    "L2.1b": Value(
        "What is the variance after filling, with divisor n?",
        16,
        {
            "That uses the other divisor, n - 1, or is the variance before filling.": 20,
            "That is the standard deviation. Square it.": 4,
            "That is the sum of squares. Divide it by n.": 80,
        },
    ),
    "L2.2": Value(
        "After forward fill, what is the fourth price of the first series?",
        52,
        {"That is interpolation.": 56, "That is backward fill, which uses a later day.": 58},
    ),
    "L2.2a": Value(
        "The first series, filled forward.",
        [50, 52, 52, 52, 58],
        {
            "That is interpolation.": [50, 52, 54, 56, 58],
            "That is backward fill.": [50, 52, 58, 58, 58],
        },
    ),
    "L2.2b": Value(
        "The second series, with no hole left.",
        [52, 52, 54, 54, 58],
        {
            "The first day is still empty: it has no earlier price.": [nan, 52, 54, 54, 58],
            "Fill forward first, or the fourth day takes a later price.": [52, 52, 54, 58, 58],
        },
    ),
    "L2.3a": Value(
        "Which value does mean imputation give?",
        28,
        {"You divided by five, but four values are observed.": 22.4, "That is the median.": 4.5},
    ),
    "L2.3b": Value(
        "And median imputation?",
        4.5,
        {
            "With four values there are two in the middle. Average them.": 4,
            "5 is the middle of the list as printed. Leave out the hole first.": 5,
        },
    ),
    "L2.4": Value(
        "What is the pooled standard error, to two decimals?",
        sqrt(4 + (1 + 1 / 3) * 9),
        {
            "That is the within part alone, as if the tables agreed.": 2,
            "You left out B / m, the price of having only three imputations.": sqrt(13),
            "B is a sample variance: divide by m - 1, not m.": sqrt(12),
            "Square the standard errors before you average them.": sqrt(14),
            "That is the total variance. Take its square root.": 16,
        },
        tolerance=0.011,
    ),
    "L2.5": Value(
        "The doses, filled forward within each patient, in the table's order.",
        [10, nan, 10, 40, 20, 40],
        {
            "A dose has crossed from one patient to the other.": [10, 10, 10, 40, 20, 20],
            "B's first dose was filled from a later one.": [10, 40, 10, 40, 20, 40],
        },
        hint="Group by patient, and keep the rows in their order.",
    ),
    "L2.6": Value(
        "Which value does regression imputation give, to one decimal?",
        72.2,
        {
            "That is the mean score, which ignores the hours.": 59,
            "That is the nearest student's score, not the line's prediction.": 71,
        },
        tolerance=0.06,
        hint="Fit the line to the four complete rows, then predict at 6 hours.",
    ),
}
