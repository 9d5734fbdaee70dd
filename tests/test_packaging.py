import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from wheel_install import install_wheel

ROOT = Path(__file__).parents[1]


def test_the_lock_satisfies_every_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if "==" in line]
    for text in [
        *texts for texts in [project["dependencies"], *project["optional-dependencies"].values()]
    ]:
        wanted = Requirement(text)
        own = [pin for pin in pins if pin.name == canonicalize_name(wanted.name)]
        if wanted.name != project["name"]:  # one extra may include another
            assert own and all(str(pin.specifier)[2:] in wanted.specifier for pin in own), text


def test_imputing_imports_none_of_the_books_tools():
    script = """
import sys, imputelab as il
il.fit("y ~ x", il.example_data()[1])
print(*{"matplotlib.pyplot", "seaborn", "sklearn", "IPython", "sphinx"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


@pytest.mark.parametrize("module", ["imputelab", "imputelab.course.homework"])
def test_importing_loads_neither_matplotlib_nor_statsmodels(module):
    script = f"import sys, {module}; print(*{{'matplotlib', 'statsmodels'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_the_wheel_runs_the_readmes_example_outside_the_checkout(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    assert examples
    script = "\n".join([*examples, "print(il.__file__)"])
    shown = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=install_wheel(tmp_path), text=True
    )
    assert Path(shown.splitlines()[-1]).is_relative_to(tmp_path)
    terms = {path.name for path in tmp_path.glob("**/*.dist-info/licenses/**/*")}
    assert {"LICENSE", "data-sources.md"} <= terms
