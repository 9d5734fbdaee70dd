def honest(scores):
    return ((scores["coverage"] - 0.95).abs() < 0.035).tolist()


def unbiased(scores):
    return (scores["bias"].abs() < 4 * scores["bias_mc"]).tolist()


# The folded fit on arrays is the helper's.
table = ward(rng)
drawn = completed(table, "severity", method="normal", seed=2)
general = il.impute(table, method="normal", seed=2).fit("stay ~ dose + severity").summary()
quick = first_slope(table["stay"], table["dose"], drawn)
assert np.allclose(quick, general.loc["dose", ["estimate", "ci_low", "ci_high"]])

assert honest(ward_scores) == unbiased(ward_scores) == [True, False, True]
assert ward_scores["width"]["normal draws"] < 0.9 * ward_scores["width"]["deletion"]

large = pd.concat([ward(rng) for _ in range(10)], ignore_index=True)
imputed = il.impute(large, m=1000, method="normal", seed=rng).fit("stay ~ dose + severity")
ratio = imputed.summary()["std_error"] / smf.ols("stay ~ dose + severity", large).fit().bse
assert ratio["dose"] < ratio["severity"] < 1

# Without confounding, as in a randomised trial, the indicator does no harm.
severity, dose, noise = rng.normal(size=(3, 100_000))
seen = rng.random(100_000) < 0.5
assert abs(first_slope(severity + noise, dose, severity * seen, seen)[0]) < 0.015

assert abs(without_y / slope - 0.6) < 0.02 and abs(with_y / slope - 1) < 0.02

assert honest(interaction_scores) == [False, False, True]
assert (interaction_scores["bias"][:2] < -0.2).all()
try:
    il.impute(groups, method="normal", seed=1).fit("y ~ x * g")
except ValueError as error:
    assert "x:g" in str(error)
else:
    raise AssertionError("Main-effects draws were accepted for an interaction.")

assert clinic["test"].isna().corr(clinic["monday"]) > 0.3
assert means["imputed from monday"] < means["deletion"] < -0.3
assert abs(means["imputed from age"]) < 0.025

# A column that predicts only the values shortens the interval.
by_chance = il.make_holes(complete[:2000], "y", "MCAR", share=0.5, seed=rng)
with_x = il.impute(by_chance, method="normal", seed=rng).fit("y ~ 1").summary()
assert with_x["std_error"].item() < 0.9 * by_chance["y"].sem()

assert (normal.draws["payout"] < 0).mean() > 0.1 and default.draws["payout"].min() == 0
assert abs((default.draws["payout"] == 0).mean() - (payouts["payout"].dropna() == 0).mean()) < 0.1
assert honest(shape_scores) == [False, True, True]

widths = (repeats["ci_high"] - repeats["ci_low"]).groupby(level=0)
assert widths.std().is_monotonic_decreasing and widths.mean()[5] > widths.mean()[100]
