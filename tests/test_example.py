import numpy as np
import pytest

import imputelab as il


def test_example_is_the_sample_that_r_draws(reference):
    expected = reference("section-8-4-data")
    complete, observed = il.example_data(slope=1.5)
    np.testing.assert_allclose(complete, expected[["x", "y"]], rtol=0, atol=1e-14)
    assert observed["y"].isna().tolist() == expected["missing"].astype(bool).tolist()


def test_shipped_imputations_are_those_of_r(reference):
    expected = reference("section-8-4-data")
    observed, tables = il.load_r_imputations()
    assert len(tables) == 5 and observed["y"].isna().sum() == 108
    for number, table in enumerate(tables, 1):
        np.testing.assert_allclose(table["y"], expected[f"y_imputation_{number}"], atol=1e-14)


@pytest.mark.parametrize("mechanism, cause", [("MCAR", None), ("MAR", "x"), ("MNAR", "y")])
def test_holes_depend_on_what_the_mechanism_says(mechanism, cause):
    import statsmodels.api as sm

    complete, observed = il.example_data(20_000, 1, mechanism)
    driver = "x" if mechanism == "MAR" else None
    made = il.make_holes(complete, "y", mechanism, 0.25, driver, seed=1)
    assert made["y"].isna().mean() == pytest.approx(0.25, abs=0.01)
    for table in (observed, made):
        fit = sm.Logit(table["y"].isna(), sm.add_constant(complete)).fit(disp=False)
        assert [name for name in "xy" if abs(fit.tvalues[name]) > 4] == ([cause] if cause else [])


@pytest.mark.parametrize(
    "arguments, message",
    [
        (("y", "mar"), "mechanism"),
        (("y", "MAR"), "driver"),
        (("y", "MCAR", 30), "share"),
        (("why",), "why"),
        (("g", "MNAR"), "numeric"),
    ],
)
def test_make_holes_refuses(complete, arguments, message):
    with pytest.raises(ValueError, match=message):
        il.make_holes(complete, *arguments)


def test_nhanes_codes_are_holes_unless_raw():
    raw = il.describe(il.load_nhanes(raw=True))
    clean = il.describe(il.load_nhanes())
    assert raw.query("suspicious != ''")["suspicious"].str.partition(":")[0].to_dict() == {
        "education": 'holds "Don\'t Know"',
        "weight": "holds 7777, 9999",
    }
    assert (clean["suspicious"] == "").all()
    assert clean.loc["education", "holes"] == raw.loc["education", "holes"] + 10
