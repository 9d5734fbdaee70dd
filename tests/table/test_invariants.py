"""What holds for every table, whatever its types, index and holes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import imputelab as il

ROWS = 40
NUMERIC = ["float64", "float32", "Float64", "double[pyarrow]", "object"]
WHOLE = ["Int64", "UInt8", "int64[pyarrow]"]
LEVELS = {
    "str": ["a", "b", "c"],
    "string": ["a", "b"],
    "string[pyarrow]": ["é", "<b>", "c"],
    "category": [3, 1, 2],
    pd.CategoricalDtype(["low", "unused", "high"], ordered=True): ["low", "high"],
    "boolean": [True, False],
    "bool[pyarrow]": [True, False],
    np.dtype(object): [True, False],
    np.dtype(float): [1.0, 2.0],
    pd.Int8Dtype(): [0, 1],
    pd.Float32Dtype(): [7.5],
}
INDEXES = [
    pd.RangeIndex(ROWS)[::-1],
    pd.Index([f"row {i}" for i in range(ROWS)]),
    pd.Index([0, 1] * (ROWS // 2), name="twice"),
    pd.MultiIndex.from_product([["a", "b"], range(ROWS // 2)]),
]
NAMES = ["Solar.R", "body mass", "class", "x-z", "C", "größe", 0]


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    columns = {}
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=5, unique=True)):
        family = draw(st.sampled_from([NUMERIC, WHOLE, list(LEVELS)]))
        dtype = draw(st.sampled_from(family))
        if family is NUMERIC:
            cells = rng.normal(size=ROWS) * draw(st.sampled_from([1e-9, 1, 1e9]))
        else:
            cells = (
                rng.integers(100, size=ROWS) if family is WHOLE else rng.choice(LEVELS[dtype], ROWS)
            )
        holes = rng.random(ROWS) < draw(st.sampled_from([0, 0.1, 0.3]))
        holes[0] = holes.any()  # often a row with nothing observed
        columns[name] = pd.Series(
            [None if h else c for c, h in zip(cells.tolist(), holes)], dtype=dtype
        )
    return pd.DataFrame(columns).set_axis(draw(st.sampled_from(INDEXES)))


@pytest.mark.filterwarnings("ignore:.*(have not mixed|wherever it is not blank):UserWarning")
@settings(max_examples=150, derandomize=True, deadline=None)
@given(tables(), st.sampled_from([None, "normal", "pmm"]), st.booleans())
def test_completed_tables(data, method, with_formula):
    before, kinds = data.copy(deep=True), il.describe(data)["kind"]
    formula = None
    if with_formula and kinds.iloc[0] == "numeric":
        quoted = [f'Q("{name}")' for name in data]
        formula = f"{quoted[0]} ~ {' + '.join(quoted[1:3]) or 1}"
    first, again = (il.impute(data, 2, formula, method=method, iterations=2, seed=1) for _ in "ab")
    pd.testing.assert_frame_equal(data, before)
    assert first[0] is not first[0]
    for table, twin in zip(first, again):
        pd.testing.assert_frame_equal(table, twin, check_exact=True)
        pd.testing.assert_index_equal(table.index, data.index)
        pd.testing.assert_index_equal(table.columns, data.columns)
        assert table.notna().all().all()
        for name, kind in kinds.items():
            seen = data[name].notna().to_numpy()
            assert table[name][seen].tolist() == data[name][seen].tolist()
            copied = kind != "numeric" or method == "pmm" or seen.all()
            if copied:
                assert set(table[name]) == set(data[name][seen])
            if copied or method is None or data[name].dtype.kind not in "iu":
                assert table[name].dtype == data[name].dtype
            else:
                assert table[name].dtype.kind == "f"


def test_nothing_is_shared_with_the_caller(holed):
    tables = il.impute(holed, m=2, seed=1)
    expected, scribbled = tables[0], tables[0]
    scribbled.iloc[:, 0] = 0.0
    holed.iloc[:, 1] = 0.0
    pd.testing.assert_frame_equal(tables[0], expected)
    assert not tables[0].equals(tables[1])
    assert not il.impute(holed, 1, seed=2)[0].equals(il.impute(holed, 1, seed=3)[0])
