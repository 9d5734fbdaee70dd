import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import imputelab as il
from imputelab.diagnostics import r_hat


@pytest.mark.parametrize(
    "cells, expected",
    [
        ([20, 31, 45, 52, -999], "-999"),
        ([20, 31, 45, 52, 9999, 9999], "9999"),
        ([1, 2, 2, 3, 9], "9"),
        ([0, 1, 1, 0, -1], "-1"),
        ([20, 31, 77, 88, 95, 99], ""),
        ([500, 999, 1200, 800], ""),
        ([-1, 0, 1, -2], ""),
        (["yes", "no", "Refused", "no"], "Refused"),
    ],
)
def test_describe_points_out_codes(cells, expected):
    assert il.describe(pd.DataFrame({"v": cells})).loc["v", "suspicious"] == expected


def test_describe_reports_a_column_that_impute_would_refuse():
    row = il.describe(pd.DataFrame({"v": ["1,5", "2,5", None]})).loc["v"]
    assert (row.kind, row.holes) == ("unusable", 1) and "decimal=" in row.suspicious


def test_patterns_count_every_row():
    data = il.load_nhanes()
    table = il.patterns(data)
    assert (
        dict(zip(map(tuple, table.to_numpy()), table.index)) == data.isna().value_counts().to_dict()
    )
    assert table.index.is_monotonic_decreasing


def test_draws_outside_the_observed_range_are_counted():
    observed = il.load_r_imputations()[0]
    tables = il.impute(observed, 5, seed=1)
    drawn = pd.concat(table["y"][observed["y"].isna()] for table in tables)
    expected = 1 - drawn.between(observed["y"].min(), observed["y"].max()).mean()
    assert tables.diagnostics().loc["y", "outside"] == pytest.approx(expected) and expected > 0
    assert il.impute(observed, 5, method="pmm").diagnostics().loc["y", "outside"] == 0


def test_r_hat_sees_chains_that_disagree(rng):
    mixed = rng.normal(size=(10, 200))
    assert r_hat(mixed) == pytest.approx(1, abs=0.02)
    assert r_hat(mixed + np.arange(10)[:, None]) > 2


def test_names_and_levels_stay_text(holed):
    name, level = r"$\nonesuch$ <b>", r"<script>$\oops$"
    data = holed.rename(columns={"x": name}).replace({"g": {"b": level}})
    data.loc[::5, "g"] = None
    data["<i>"] = pd.date_range("2020", periods=200)
    result = il.fit(f"y ~ g + Q({name!r})", data, m=2, seed=1)
    for html in (result._repr_html_(), result.imputations._repr_html_()):
        assert not any(tag in html for tag in ("<b>", "<i>", "<script>")) and "&lt;b&gt;" in html
    figure, axes = plt.subplots(4)
    assert il.plot_patterns(data, ax=axes[0]) is axes[0]
    il.plot_imputed(result.imputations, name, axes[1])
    il.plot_imputed(result.imputations, "g", axes[2])
    il.plot_traces(result.imputations, name, axes[3])
    with plt.rc_context({"svg.fonttype": "none"}):
        figure.savefig(drawing := io.StringIO(), format="svg")
    assert drawing.getvalue().count(r"$\nonesuch$") == 3 and r"$\oops$" in drawing.getvalue()
    np.testing.assert_array_equal(axes[3].lines[1].get_ydata(), result.imputations.traces[name][1])
    plt.close(figure)
