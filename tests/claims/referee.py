from imputelab.course.answers.referee import TRUE_SLOPE
from imputelab.course.solutions import SOLVED

recoding, test, outcome, pooling, sensitivity, repeated = SOLVED
sound = recoding["slopes"]["mended"]
steep, flat = recoding["slopes"]["recoded"], outcome["flattened"].loc["sleep"]

# The paper's own sentences agree with its output.
assert list(data.columns[data.isna().any()]) == ["sleep"] and p_value > 0.05 and high < 0
assert np.allclose(list(shifted.values()), [slope, low, high])

mended = repeated["mended"]
assert sound["estimate"] < TRUE_SLOPE
assert abs(mended["bias"]) < 3 * mended["bias_mc"]
assert recoding["data"]["smoker"].isna().any() and steep["ci_high"] < sound["ci_low"]
assert test["shares"]["high"] > 2 * test["shares"]["low"]
assert flat["ci_low"] > TRUE_SLOPE and steep["estimate"] < slope < flat["estimate"]
assert pooling["coverage"] < 0.9
assert np.ptp([row["estimate"] for row in sensitivity["slopes"].values()]) > -TRUE_SLOPE / 2
