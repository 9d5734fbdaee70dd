import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def test_the_lock_satisfies_every_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if "==" in line]
    for text in sum(project["optional-dependencies"].values(), project["dependencies"]):
        wanted = Requirement(text)
        own = [pin for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert own and all(str(pin.specifier)[2:] in wanted.specifier for pin in own), text


def test_imputing_imports_none_of_the_books_tools():
    script = """
import sys, imputelab as il
il.fit("y ~ x", il.example_data()[1])
print(*{"matplotlib.pyplot", "seaborn", "sklearn", "IPython", "sphinx"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
