if slope == 1.5:  # the R original's slope
    in_r = [[1.4556, 0.0423], [1.4733, 0.0649], [0.6089, 0.0536], [1.4733, 0.0333]]
    assert table[:4].round(4).to_numpy().tolist() == in_r
    assert abs(default.params[1] - 1.223) < 3 * 0.017
assert [round(q.mean(), 4), round(total**0.5, 4)] == [1.4274, 0.0501]
assert np.allclose(il.pool(r_fits).summary().loc["x", ["df", "ci_low", "ci_high"]], [df, low, high])

errors, honest = table["std_error"], line.bse["x"]
assert errors.iloc[3] < errors.iloc[0] < errors.iloc[4] < honest
assert by_matching["standard error"].max() < 0.85 * honest
spread = by_drawing.groupby("m")["standard error"]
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
