import runpy
import warnings

import pytest

# Every recipe lands near its truth. `make validate` scores its coverage.
study = runpy.run_path("../benchmarks/recipes.py")
for recipe, (table, row, truth) in study["INTERVALS"].items():
    estimate, low, high = globals()[table].loc[row, shown]
    assert abs(estimate - truth) < high - low, recipe
assert len(study["experiment"](np.random.default_rng(2))) == 14
assert by_sex.wald_test("sex:marker")["p_value"] < 0.01
assert anova["df_num"] == 2 and chi_square["df_num"] == 4
assert min(anova["p_value"], chi_square["p_value"]) > 0.001
assert 0.28 < pressures["marker"].isna().mean() < 0.4

# Draws without the interaction pull the slopes together.
unaware = il.impute(pressures, 20, method="normal", seed=1)
pulled = il.pool(smf.ols("sbp ~ age + sex * marker", t).fit() for t in unaware).summary()
term = "sex[T.male]:marker"
assert pulled["estimate"][term] < 0.85 * by_sex.summary()["estimate"][term]

# With no holes, the joint tests are the usual F test and close to Pearson's.
whole = pd.DataFrame({"ward": ward, "marker": marker, "pain": pain})
plain = smf.ols("marker ~ ward", whole).fit()
assert np.isclose(il.pool([plain, plain]).wald_test("ward")["statistic"], plain.fvalue)
pearson = sm.stats.Table.from_data(whole[["ward", "pain"]]).test_nominal_association()
wald = il.pool([multinomial_fit(whole, "pain", "ward")] * 2).wald_test("ward")
assert np.isclose(wald["statistic"] * wald["df_num"], pearson.statistic, rtol=0.05)
one_cell_empty = whole[(whole["ward"] != "A") | (whole["pain"] != "severe")]
with pytest.raises(ValueError, match="Merge rare levels"), warnings.catch_warnings(action="ignore"):
    multinomial_fit(one_cell_empty, "pain", "ward")

curve = sm.SurvfuncRight(cohort["months"], cohort["died"])
steps = np.cumsum(curve.n_events / curve.n_risk)
assert np.allclose(np.unique(nelson_aalen(cohort["months"], cohort["died"])), steps)
for wrong in [
    cohort.assign(died=died + 1),  # as in R's survival package
    cohort.assign(died=np.where(died, "yes", "no")),
    cohort.assign(died=cohort["died"].shift()),
    cohort.assign(months=cohort["months"].shift()),
]:
    with pytest.raises(ValueError, match=r"1 \(event\) or 0"):
        pooled_cox(wrong)
as_truths = pooled_cox(cohort.assign(died=died == 1)).summary(exponentiate=True)
assert np.allclose(as_truths["estimate"], hazard_ratios["estimate"], rtol=0.1)

assert all(set(np.unique(t[items])) == {1, 2, 3, 4, 5} for t in scored)
assert smf.ols("score ~ male", add_score(survey)).fit().bse["male"] > 1.2 * scale.std_error["male"]

# Draws that ignore clusters make their members less alike. A text column for a few keeps them so.
generator = np.random.default_rng(1)
clinic = np.arange(3000) % 6
x, scatter = generator.normal(size=(2, 3000))
sites = pd.DataFrame({"clinic": [f"c{k}" for k in clinic], "x": x, "y": clinic + x + scatter})
holed = il.make_holes(sites, "y", "MCAR", share=0.4, seed=generator)
between = sites["y"].groupby(clinic).mean().std()
for columns, kept in [(["x", "y"], 0.6), (["clinic", "x", "y"], 1)]:
    filled = il.impute(holed[columns], m=1, method="normal", seed=generator)[0]
    assert abs(filled["y"].groupby(clinic).mean().std() / between - kept) < 0.07
