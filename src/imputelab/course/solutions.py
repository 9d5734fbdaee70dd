"""The `%%solution` cell, which runs apart from the student's variables and folds its output."""

import os
import re
import sys
from base64 import b64encode
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from IPython.core.getipython import get_ipython
from IPython.display import HTML, display
from IPython.utils.capture import capture_output
lazy import matplotlib.pyplot as plt
lazy import statsmodels.api as sm
lazy import statsmodels.formula.api as smf

import imputelab as il

from .exercises import check, given

# The variables of each solution that has run in this kernel. The tests read them.
SOLVED: list[dict[str, Any]] = []


def enable_solutions() -> None:
    """Let this notebook run `%%solution` cells. Outside IPython there is nothing to do."""
    # A magic, because a student's own variable called `solution` cannot replace it.
    if shell := get_ipython():
        shell.register_magic_function(_solve, "cell", "solution")


def solution_names() -> dict[str, Any]:
    """All that a solution starts with. It imports or makes whatever else it needs."""
    libraries = {"np": np, "pd": pd, "plt": plt, "sm": sm, "smf": smf, "il": il}
    return libraries | {"check": check, "given": given, "display": display}


def _solve(line: str, cell: str) -> None:
    """Run a solution apart from the student's variables, and fold its output away."""
    # No file has this name, so not even a traceback shows the code.
    code, names = compile(cell, "<solution>", "exec"), solution_names()
    SOLVED.append(names)
    if os.environ.get("IMPUTELAB_BOOK"):  # the book moves the whole cell into its dropdown
        exec(code, names)
        return
    with capture_output() as captured:
        exec(code, names)
        if plt.get_fignums():
            plt.show()
    sys.stderr.write(captured.stderr)
    printed = re.sub(r".*\r", "", captured.stdout)  # a progress bar has wiped itself out
    parts = [f"<pre>{escape(printed)}</pre>", *(_html(o.data) for o in captured.outputs)]
    summary = '<summary style="color: #0072b2; cursor: pointer">Click for its output</summary>'
    display(HTML(f"<details>{summary}{''.join(parts)}</details>"))


def _html(output: dict[str, Any]) -> str:
    if image := output.get("image/png"):
        encoded = image if isinstance(image, str) else b64encode(image).decode()
        return f'<img alt="Solution figure" width="500" src="data:image/png;base64,{encoded}">'
    if prose := output.get("text/markdown"):
        return f"<p>{escape(prose)}</p>"
    return output.get("text/html") or f"<pre>{escape(output['text/plain'])}</pre>"
