format: jb-book
root: book/start
parts:
  - caption: The idea
    chapters:
      - file: notebooks/why-values-go-missing
      - file: notebooks/deleting-and-filling
      - file: notebooks/multiple-imputation
      - file: notebooks/honest-intervals
      - file: notebooks/imputation-model
      - file: notebooks/weighting-and-likelihood
      - file: notebooks/explorer
  - caption: In practice
    chapters:
      - file: notebooks/real-survey
      - file: notebooks/to-a-paper
      - file: notebooks/recipes
      - file: notebooks/dropout
      - file: notebooks/prediction
      - file: notebooks/time-series
      - file: notebooks/your-own-data
  - caption: Exercises
    chapters:
      - file: notebooks/level-1
      - file: notebooks/level-2
      - file: notebooks/level-3
      - file: notebooks/level-4
      - file: notebooks/level-5
      - file: notebooks/referee
      - file: notebooks/homework
  - caption: Reference
    chapters:
      - file: book/choosing-a-method
      - file: book/glossary
      - file: book/r-to-python
      - file: book/differences
      - file: book/helper
      - file: book/data-sources
      - file: book/bibliography
  - caption: For teachers and maintainers
    chapters:
      - file: book/teaching
      - file: book/building
      - file: book/benchmarks
