"""The code that called the helper, however deep inside the helper we now are."""

import inspect
import os
import warnings
from pathlib import Path

lazy import patsy

PACKAGE = str(Path(__file__).parent) + os.sep


def warn(message: str) -> None:
    """A warning that points at the caller's line."""
    warnings.warn(message, skip_file_prefixes=(PACKAGE,))


def caller_scope() -> patsy.EvalEnvironment:
    """The caller's variables and functions, which a formula may use."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(PACKAGE):
        frame = frame.f_back
    spaces = [frame.f_locals, frame.f_globals] if frame else []
    return patsy.EvalEnvironment(spaces)
