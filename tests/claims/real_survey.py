assert data.equals(il.load_nhanes())
assert found["suspicious"]["weight"].startswith("holds 7777, 9999: if that")
holes_per_row = data.isna().sum(axis=1)
assert (holes_per_row == 1).sum() > (holes_per_row > 1).sum()
assert 1.7 < no_income["under grade 9"] / no_income["college"] < 2.3
assert data["income"].groupby(data["education"]).mean().idxmin() == "under grade 9"
assert "education" in checks["predictors"]["income"]

longer = il.impute(data, 10, formula, iterations=60, seed=1)
assert (longer.diagnostics()["r_hat"][["income", "sbp"]] < 1.1).all()
for column in ["income", "sbp"]:
    settled, last = longer.traces[column][:, 30:], tables.traces[column][:, -1]
    assert abs(last.mean() - settled.mean()) < settled.std()
gaps = checks["imputed_mean"] - checks["observed_mean"]
assert -0.3 < gaps["income"] < 0 < gaps["sbp"] < 3
assert data["age"][unmeasured].mean() > data["age"][~unmeasured].mean() + 1
incomes = tables.draws["income"]
assert incomes.min() >= 0 and incomes.max() == 5 and (incomes == 5).mean() > 0.1

assert result.summary()["ci_high"]["income"] < 0
assert np.ptp(compared["estimate"]) < 0.75 * compared["std_error"].min()
assert np.allclose(compared["std_error"], deleted.bse["income"], rtol=0.12)

assert (alike["ci_high"] < 0).all() and np.ptp(alike["estimate"]) < np.ptp(
    by_income["estimate"]
) / 4
assert by_income["ci_high"].is_monotonic_increasing and 8.5 < tipping_point < 12.5
