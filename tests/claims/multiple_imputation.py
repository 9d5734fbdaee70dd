from scipy import stats

honest = line.bse["x"]
assert np.ptp(heights[1]) > 1.5 * np.ptp(heights[0])

# Rubin's rules by hand, with the folded formulas, are what `pool` computes.
share, df0 = (total - within) / total, len(observed) - 2
df = 1 / (share**2 / (m - 1) + (df0 + 3) / ((1 - share) * df0 * (df0 + 1)))
by_hand = [
    df,
    *stats.t.interval(0.95, df, q.mean(), total**0.5),
    share + 2 * (1 - share) / (df + 3),
]
assert np.allclose(il.pool(fits).summary().loc["x", ["df", "ci_low", "ci_high", "fmi"]], by_hand)
assert abs(total**0.5 / honest - 1) < 0.15 and within**0.5 < 0.75 * honest

# A sweep redraws the holes of one column at a time, and leaves every other cell alone.
for name, before, after in [("x", start, after_x), ("y", after_x, after_y)]:
    assert (before != after).equals(both.isna() & (both.columns == name))

# One sweep still leans on the rough fill, and ten have forgotten it.
large, _ = il.example_data(50_000, rng, slope=slope)
large = large.mask(rng.random(large.shape) < 0.3)
swept = large.fillna(large.mean())
misses = []
for _ in range(10):
    for name in ["x", "y"]:
        swept = redraw(swept, name, large[name].isna())
    misses.append(abs(np.polyfit(swept["x"], swept["y"], 1)[0] - slope))
assert misses[0] > 0.05 and misses[-1] < 0.02

if slope == 1.5:  # the R original's slope
    printed = [[1.4556, 0.0423], [1.4733, 0.0649], [0.6089, 0.0536], [1.4733, 0.0333]]
    assert slopes[:4].round(4).to_numpy().tolist() == printed
    assert abs(default.params[1] - 1.223) < 3 * 0.017
assert in_r[["estimate", "std_error"]].round(4).tolist() == [1.4274, 0.0501]

errors = slopes["std_error"]
assert errors["regression imputation"] < floor and errors.iloc[-1] < honest
assert by_matching["error"].max() < 0.9 * honest
assert 0 < (by_matching.query("m == 5")["error"] < floor).mean() < 1
spread = by_drawing.groupby("m")["error"]
assert abs(spread.mean()[40] / honest - 1) < 0.06 and spread.std()[40] < spread.std()[5] / 2
assert default.params[1] < matched.params[1] < line.params["x"]
assert np.allclose(np.diff(matched.conf_int()).ravel(), 2 * stats.norm.ppf(0.975) * matched.bse)
assert abs(recipe.summary().loc["x", "std_error"] / honest - 1) < 0.15


def copied_recipe(rng):
    imputer = NormalMICEData(il.example_data(seed=rng, slope=slope)[1], rng=rng)
    mice = MICE("y ~ x", sm.OLS, imputer, n_skip=0)
    mice.fit(0, 5)
    row = il.pool(mice.results_list).summary().loc["x"]
    return {"recipe": row[["estimate", "ci_low", "ci_high"]]}


assert 0.92 <= il.score(il.simulate(copied_recipe, 400, 1), slope)["coverage"].item() <= 0.98
