assert data.equals(il.load_nhanes())
holes_per_row = data.isna().sum(axis=1)
assert (holes_per_row == 1).sum() > (holes_per_row > 1).sum()
assert 1.7 < no_income["under grade 9"] / no_income["college"] < 2.3
assert (checks["r_hat"] < 1.1).all() and checks["outside"]["income"] > 0.05
assert np.ptp(compared["estimate"]) < 0.5 * compared["std_error"].min()
assert (slopes["ci_high"] < 0).all()
assert means["ci_high"][0] < 130 < means["ci_high"][30] and 15 < tipping_point < 25
