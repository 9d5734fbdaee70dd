"""`python -m imputelab.course.homework`"""

import io
import sys

from .command import main

if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that cannot be printed must stop nothing
        sys.stdout.reconfigure(errors="backslashreplace")
    main()
