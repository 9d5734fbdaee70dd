"""The book's furniture: page style, quizzes, answer checks and the explorer. Needs IPython."""
