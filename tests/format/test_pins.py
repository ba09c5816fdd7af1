"""The comparisons let additions pass, and nothing else."""

import pytest

from tests.format import pins

RELEASED = {"fields": ["a", "b"], f"fields{pins.REQUIRED}": ["a"]}
ROWS = {"Sol": [{"name": "Mars", "orbit": [1.524, 0.0]}, {"name": "Venus", "orbit": [0.723, 0.0]}]}


@pytest.mark.parametrize(
    ("change", "passes"),
    [
        ({"more": ["c"]}, True),
        ({"fields": ["a", "c", "b", "d"]}, True),
        ({f"fields{pins.REQUIRED}": []}, True),
        ({"fields": ["a"]}, False),
        ({"fields": ["a", "c"]}, False),
        ({"fields": ["b", "a"]}, False),
        ({f"fields{pins.REQUIRED}": ["a", "c"]}, False),
    ],
)
def test_names_may_only_be_added(change, passes):
    assert (not list(pins.name_differences(RELEASED, RELEASED | change))) == passes


@pytest.mark.parametrize(
    ("current", "passes"),
    [
        ({"rows": [{"x": 0.5 + 1e-15, "new": 1}], "more": 2}, True),
        ({"rows": [{"x": 0.501}]}, False),
        ({"rows": [{"y": 0.5}]}, False),
        ({"rows": [{"x": 0.5}, {"x": 0.5}]}, False),
        ({"rows": None}, False),
    ],
)
def test_shown_data_may_only_gain_fields(current, passes):
    assert (not list(pins.value_differences({"rows": [{"x": 0.5}]}, current))) == passes


@pytest.mark.parametrize(
    ("change", "passes"),
    [
        ({"new": 1}, True),
        ({"orbit": [1.524 + 1e-14, -1e-17]}, True),
        ({"orbit": [1.5242, 0.0]}, False),
        ({"name": "Ares"}, False),
    ],
)
def test_a_digest_ignores_only_new_fields_and_the_last_figures_of_a_float(change, passes):
    mars, venus = ROWS["Sol"]
    released = pins.digests(ROWS, ["name", "orbit"])
    assert (not list(pins.digest_differences(released, {"Sol": [mars | change, venus]}))) == passes
