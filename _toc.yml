format: jb-book
root: book/start
parts:
  # The build marks the first part's pages as the core. Any other page may be left out.
  - caption: The core
    chapters:
      - file: notebooks/why-values-go-missing
      - file: notebooks/deleting-and-filling
      - file: notebooks/multiple-imputation
      - file: notebooks/honest-intervals
  - caption: "Optional: going deeper"
    chapters:
      - file: notebooks/imputation-model
      - file: notebooks/weighting-and-likelihood
      - file: notebooks/explorer
  - caption: "Optional: in practice"
    chapters:
      - file: notebooks/real-survey
      - file: notebooks/to-a-paper
      - file: notebooks/recipes
      - file: notebooks/dropout
      - file: notebooks/prediction
      - file: notebooks/time-series
      - file: notebooks/your-own-data
  - caption: "Optional: exercises"
    chapters:
      - file: notebooks/level-1
      - file: notebooks/level-2
      - file: notebooks/level-3
      - file: notebooks/level-4
      - file: notebooks/level-5
      - file: notebooks/referee
      - file: notebooks/homework
  - caption: "Optional: reference"
    chapters:
      - file: book/choosing-a-method
      - file: book/glossary
      - file: book/r-to-python
      - file: book/differences
      - file: book/helper
      - file: book/data-sources
      - file: book/bibliography
  - caption: "Optional: for teachers"
    chapters:
      - file: book/teaching
      - file: book/building
      - file: book/benchmarks
