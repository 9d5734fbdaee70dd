"""Level 3: Analysis."""

from ..questions import Choice, Question, Value

QUESTIONS: dict[str, Question] = {
    "L3.1": Value(
        "What share of the rows is lost? Give a fraction, or a percentage with its % sign.",
        1 - 0.9**8,
        {
            "That is the share that survives.": 0.9**8,
            "Adding the eight chances counts a row with two holes twice.": 0.8,
            "That is the share of cells. One hole loses a whole row.": 0.1,
        },
    ),
    "L3.2a": Value(
        "Which weight does A get, in kg?",
        (60 + 55) / 2,
        {"That averages all three. Use the nearest two.": 197 / 3, "That is B alone. Use two.": 60},
        tolerance=0.06,
    ),
    "L3.2b": Value(
        "With E added and heights in millimetres, unscaled, which weight does A get?",
        (72 + 60) / 2,
        {
            "That is the answer in centimetres. In millimetres, E is the nearest.": 57.5,
            "E is right, but B is a little nearer than C.": (72 + 55) / 2,
        },
        tolerance=0.06,
    ),
    "L3.3": Choice(
        "In which case is the complete-case slope biased?",
        "x is missing more often when y is high",
        {
            "y is missing more often when x is high": "Selecting on x leaves y given x as it was.",
            "x is missing more often when x is high": "That is MNAR, yet it selects on x alone.",
            "x is missing more often when y is high": "It is MAR, yet it selects on the outcome.",
        },
    ),
    "L3.4": Choice(
        "Which run needs more iterations?",
        "Run B",
        {
            "Run A": "Jagged lines are healthy: each iteration makes fresh draws.",
            "Run B": "Its chains keep their own levels, so they have not mixed.",
            "Neither": "In one run, you can tell the chains apart from start to finish.",
        },
    ),
    "L3.5": Value(
        "What is the smallest m that will do?",
        (0.6 / 0.1) ** 2,
        {
            "The error falls with the square root of m, so square that.": 6,
            "You used the variance B where its square root belongs.": (0.36 / 0.1) ** 2,
        },
        tolerance=0.5,
    ),
}
