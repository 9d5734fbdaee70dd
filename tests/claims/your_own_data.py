assert result.summary().notna().all().all()
assert (checks["r_hat"] < 1.1).all()
