full, deletion, mean, regression, with_noise = (row for _, row in effects.iterrows())
assert deletion["mean of y"] < full["mean of y"] - 0.3 and abs(deletion.slope - full.slope) < 0.1
assert np.isclose(mean["mean of y"], deletion["mean of y"])
assert (mean[1:] < 0.75 * full[1:]).all()
assert np.isclose(regression.slope, deletion.slope) and regression.correlation > full.correlation
assert abs(regression["mean of y"] - full["mean of y"]) < 0.1
assert (with_noise - full).abs().max() < 0.1
assert np.isclose(*x_effects["slope"])
assert np.isclose(by_hand, by_library)
assert np.allclose(test_filled["y"][test["y"].isna()], train["y"].mean())
