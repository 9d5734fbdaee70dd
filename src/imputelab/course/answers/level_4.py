"""Level 4: Synthesis."""

from ..questions import Choice, Question, Value

QUESTIONS: dict[str, Question] = {
    "L4.1": Choice(
        "Which method gives an honest interval for the applicants' mean income?",
        "Multiple imputation using age",
        {
            "Listwise deletion": "The rows that remain are too old, and so earn too much.",
            "Mean imputation": "It keeps deletion's biased mean, and shortens the interval.",
            "Nearest neighbours on age": "That mends the bias, but counts each guess as data.",
            "Multiple imputation using age": "Under MAR it mends both the bias and the interval.",
        },
    ),
    "L4.2": Choice(
        "Which mean should fill the holes in the test set?",
        "The training set's",
        {
            "The test set's": "In use, rows arrive one at a time, with no test set to average.",
            "The whole table's": "Then the test rows have helped to build the model.",
            "The training set's": "The fill is part of the model, and is learned with it.",
        },
    ),
    "L4.3a": Choice(
        "Which line inflates the score?",
        "Line 2",
        {
            "Line 1": "It is a leak, but the scale of a column says nothing about any outcome.",
            "Line 2": "It writes each row's outcome into that row's predictors.",
            "Line 3": "Cross-validation is sound. It is given data that are already spoiled.",
        },
    ),
    # Nothing predicts a coin. With 2,000 rows an AUC strays from 0.5 by about 0.015.
    "L4.3b": Value(
        "Roughly what AUC should the mended code give?",
        0.5,
        {"The outcome is still reaching the fills.": 0.9},
        tolerance=0.07,
        hint="The imputer must not see y, and belongs inside the pipeline.",
    ),
    "L4.4": Value(
        "What slope do you expect, to one decimal?",
        (1 - 0.3) * 2,
        {
            "That is the true slope, which needs y in the imputation model.": 2,
            "That is the part that is lost, not the part that is left.": 0.3 * 2,
        },
        tolerance=0.08,
        hint="In the imputed rows, x has its usual spread but no relation to y.",
    ),
    "L4.5a": Value(
        "What interaction do you expect from main-effects draws, to one decimal?",
        (1 - 0.4) * 2,
        {
            "That is the truth. The imputed rows have no interaction at all.": 2,
            "The observed rows still show the interaction.": 0,
        },
        tolerance=0.15,
    ),
    "L4.5b": Value(
        "The interaction, from compatible draws.",
        2,
        {"That is what main-effects draws give. Tell the imputation the formula.": 1.2},
        tolerance=0.15,
    ),
}
