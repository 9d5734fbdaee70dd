import json
import re
import shutil
import subprocess
from io import StringIO

import pytest

complete_rows, incomplete_rows, imputed = table_1.values()
assert complete_rows == describe(data.dropna()) != incomplete_rows
assert imputed["age"] == describe(data)["age"] and holes["age"] == 0
spreads = [t["income"].std() for t in tables]
assert abs(pd.concat(tables)["income"].std() - np.mean(spreads)) < 1e-3
assert imputed["sbp ≥ 140"] == f"{prevalence['estimate'].item():.1%}"
assert abs(prevalence["estimate"].item() - (data["sbp"].dropna() >= 140).mean()) < 0.015
assert (data["sbp"] >= 140).mean() < prevalence["ci_low"].item()

assert afterwards["ci_high"].iloc[1] < 0.96
assert abs(in_formula["estimate"].iloc[1] - 1) < 3 * in_formula["std_error"].iloc[1]
with pytest.raises(ValueError, match="did not allow"):
    unaware.fit(step)

assert ratios.columns.name == "diabetes = yes" and ratios["ci_low"]["bmi"] > 1
assert np.allclose(np.log(ratios["estimate"]), odds.estimates.mean(axis=0)[1:])

spread = fits[0].resid.groupby(data["age"] > 50).std()
assert spread[True] > 1.3 * spread[False]
assert np.allclose(robust.summary()["std_error"], il.pool(fits).summary()["std_error"])
assert test["df_num"] == data["race"].nunique() - 1

# Pooling a linear model's predictions is predicting from its pooled coefficients.
fall = predicted["estimate"].iloc[-1] - predicted["estimate"].iloc[0]
assert np.isclose(fall, 5 * robust.summary()["estimate"]["income"]) and -7 < fall < -2
assert (high - low).between(1.5, 3.5).all() and spread.min() > 10

r_squared = pooled_r_squared(fits)["estimate"].item()
assert abs(r_squared - np.mean([fit.rsquared for fit in fits])) < 1e-3
# With next to nothing explained, the lower limit of z is negative.
unrelated = [sm.OLS([1, -1, -1, 1.1] * 10, [[1, 1], [1, 1], [1, -1], [1, -1]] * 10).fit()] * 2
nothing = pooled_r_squared(unrelated).iloc[0]
assert 0 == nothing["ci_low"] < nothing["estimate"] < nothing["ci_high"]

direct = tables.fit("sbp ~ income + age").summary()[["estimate", "std_error"]]
assert np.allclose(reloaded.summary()[direct.columns], direct)

page = "".join(
    "".join(c["source"]) for c in json.loads(Path("to-a-paper.ipynb").read_bytes())["cells"]
)

# The page's own lines of R, wherever R and mice are installed.
if shutil.which("Rscript") and not subprocess.run(["Rscript", "-e", "library(mice)"]).returncode:
    lines = re.search(r"```r\n(.*?)```", page, re.DOTALL)[1]
    with TemporaryDirectory() as folder:
        long.to_csv(Path(folder, "long.csv"), index=False)
        command = ["Rscript", "-e", f"write.csv({{{lines}}})"]
        in_r = pd.read_csv(StringIO(subprocess.check_output(command, cwd=folder, text=True)))
    assert np.allclose(in_r[["estimate", "std.error"]], direct, rtol=1e-8)
