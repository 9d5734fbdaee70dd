from scipy import stats

from imputelab.course.treatments import IN_HELPER, treat


def honest(table):
    return set(table.index[table["coverage"].between(0.93, 0.97)])


both = {"deletion", "normal draws"}
assert honest(slope_scores) == both
assert slope_scores["width"]["deletion"] < slope_scores["width"]["normal draws"]
too_short = slope_scores.loc[["regression imputation", "stochastic regression"]]
assert (too_short["bias"].abs() < 0.01).all() and (too_short["coverage"] < 0.85).all()
misaimed = slope_scores.loc[["mean imputation", "matching", "statsmodels' MICE"]]
assert (misaimed["bias"] < -5 * misaimed["bias_mc"]).all()
assert "normal draws" in honest(mean_scores) and mean_scores["coverage"]["deletion"] < 0.05

for scores in (for_slope, for_mean):
    assert both <= honest(scores["MCAR"])
    # Only the outcome has holes and nothing else predicts it, yet deletion fails: it needs MAR.
    assert (scores["y by y"]["coverage"] < 0.8).all()
under_mcar = for_slope["MCAR"]["coverage"]
assert (under_mcar.filter(regex="imputation|regression") < 0.9).all()
assert 0.88 < under_mcar["matching"] < 0.94

assert by_y["coverage"]["deletion"] < 0.75 and by_y["bias"]["deletion"] < 0
assert "normal draws" in honest(by_y) and abs(by_y["bias"]["normal draws"]) < 0.01
assert by_y["coverage"]["mean imputation"] > by_y["coverage"]["deletion"]
assert abs(by_y["bias"]["mean imputation"] - by_y["bias"]["deletion"]) < 1e-9
assert honest(for_slope["x by x"]) == {"deletion"}
assert for_slope["x by x"]["coverage"]["normal draws"] < 0.9

# With holes in x alone, every fill gives the complete data's interval for the mean of y.
holed = x_by_y.head(300)
untouched = stats.ttest_1samp(holed["y"], 0).confidence_interval()
for name, treated in treat_all(holed, rng).items():
    assert np.allclose(treated.mean[1:], untouched, atol=1e-4) == (name != "deletion")

assert not honest(bent_scores) and bent_scores["bias"]["normal draws"] < -0.1
assert bent_scores["coverage"]["normal draws"] < 0.5 < bent_scores["coverage"]["matching"]


def with_the_square(rng):
    table = bent_example(rng)
    imputed = {
        "by hand": il.impute(table.eval("square = x ** 2"), 5, method="normal", seed=rng),
        "unasked": il.impute(table, 5, seed=rng),
    }
    shown = ["estimate", "ci_low", "ci_high"]
    return {name: t.fit("y ~ 1").summary().iloc[0][shown] for name, t in imputed.items()}


mended = il.score(il.simulate(with_the_square, 500, seed=1), 0)
assert mended["coverage"].between(0.92, 0.98).all()

# The quick draws on arrays are the helper's: both ends of the interval have the same distribution.
for table in (il.example_data(seed=rng, slope=slope)[1], holed):
    for name in IN_HELPER:
        quick = [treat_all(table, rng)[name].slope for _ in range(500)]
        general = [treat(table, name, rng).slope for _ in range(500)]
        assert stats.ks_2samp(quick, general).pvalue.min() > 1e-4, name
