gap = means - means["nothing hidden"]
assert abs(gap["MCAR"]) < 0.15 and (gap[["MAR", "MNAR"]] < -0.3).all()
assert p_values["MCAR"] > 0.05 and (p_values[["MAR", "MNAR"]] < 1e-6).all()
assert other_observed.equals(observed)
assert other_world["y"].mean() < complete["y"].mean() - 0.5
