assert 0.24 < left.mean() < 0.26 and len(wide) == visits["patient"].nunique()
last_seen = wide.ffill(axis=1)["week6"]
assert last_seen[left].mean() > last_seen[~left].mean() + 3

# The verdicts. tests/test_antidepressant.py holds the figures behind them to R's.
jump = answers.loc["jump to reference"]
assert (answers["ci_high"].drop(jump.name) < 0).all()
assert jump["ci_high"] > 0 and abs(jump["p_value"] - 0.058) < 0.008
assert all(y[~stopped].equals(z[~stopped]) for y, z in zip(under_mar, jumped))

# R's nlme::gls, with an unstructured covariance, gives -2.8018 with a standard error of 1.1140.
likelihood = answers.loc["MAR likelihood"]
assert np.isclose(likelihood["estimate"], -2.8018, atol=1e-3)
assert np.isclose(widths["MAR likelihood"] / (2 * 1.96), 1.1140, atol=2e-3)
assert np.allclose(answers.loc["MAR draws"], likelihood, atol=0.12)
assert narrower > 0.1 and visits.groupby("week")["score"].std().is_monotonic_increasing
one_effect = smf.mixedlm("score ~ week + drug + baseline", visits, groups="patient").fit()
assert abs(one_effect.params["drug"] - likelihood["estimate"]) > 1

assert 0 < tipping_point < -answers["estimate"]["MAR draws"] < max(deltas)
common = pooled_effect(y + 4 * left for y in under_mar)["estimate"] - shifted[0]["estimate"]
assert abs(common) < (shifted[-1]["estimate"] - shifted[0]["estimate"]) / 4

naive = scores.loc[["deletion", "forward fill"]]
assert (naive["bias"] > 0.1 * -true_effect).all() and (naive["coverage"] < 0.88).all()
assert huge["last"].isna().groupby(huge["drug"]).mean().is_monotonic_decreasing
drawn = scores.loc[["MAR draws", "jump to reference"]]
assert (drawn["bias"].abs() < 3.5 * drawn["bias_mc"]).all()
assert abs(scores["coverage"]["MAR draws"] - 0.95) < 3 * (0.95 * 0.05 / 300) ** 0.5
# Too wide: an interval that just covers is 2 x 1.96 standard deviations of the estimate.
in_deviations = drawn["width"] / (drawn["bias_mc"] * 300**0.5)
assert in_deviations["jump to reference"] > max(2 * 1.96, 1.15 * in_deviations["MAR draws"])
assert scores["coverage"]["jump to reference"] > 0.95

# Forward fill flatters a drug whose patients leave early, even completely at random.
everyone, _ = run_trial(np.random.default_rng(1), patients=5000)
early = everyone.assign(last=everyone["last"].mask(everyone["drug"] == 1, everyone["second"]))
flattered, fair = (smf.ols("last ~ drug + first", t).fit().params for t in [early, everyone])
assert flattered["drug"] < fair["drug"] - 1


def jump_without_noise(rows):
    """Jump to reference with each hole at its conditional mean. Columns are as in `wide`."""
    filled = np.column_stack([np.ones(len(rows)), rows])
    for at in range(3, filled.shape[1]):
        seen = ~np.isnan(filled[:, at])
        line = np.linalg.lstsq(filled[seen, :at], filled[seen, at])[0]
        filled[~seen, at] = filled[~seen, :at] @ line
    effect_of = np.linalg.pinv(filled[:, :3])[1]
    dropouts = np.isnan(rows[:, -1]) * rows[:, 0]
    return effect_of @ (filled[:, -1] - effect_of @ filled[:, -1] * dropouts)


# The jackknife's interval, as in Wolbers and others (2022), is narrower and excludes zero.
rows = wide.to_numpy(float)
without_one = [jump_without_noise(np.delete(rows, at, axis=0)) for at in range(len(rows))]
jackknife = np.sqrt((len(rows) - 1) * np.var(without_one))
assert jump_without_noise(rows) + 1.96 * jackknife < 0
