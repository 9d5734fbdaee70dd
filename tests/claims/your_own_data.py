assert 200 <= len(data) < 1000
assert result.summary().notna().all().all()
assert (checks["r_hat"] < 1.2).all()
assert il.describe(data, formula).loc["entered", ["kind", "fate"]].tolist() == ["date", "carried"]
assert tables[0]["entered"].equals(data["entered"])
assert set(", ".join(checks["predictors"]).split(", ")) & {"race", "income", "cholesterol"}
assert formula in repr(result) and "'entered'" in repr(result)

assert (both["gap", ""].abs() < 1).all()
assert audit.loc[term, "coverage"].drop("mean imputation").min() >= 0.75
assert column == "sbp" and len(curve) == 25
paragraph = repr(methods_paragraph(result, sensitivity))
assert f"sbp in {data['sbp'].isna().sum()} (" in paragraph
assert checks.loc["sbp", "predictors"] in paragraph and sensitivity in paragraph
