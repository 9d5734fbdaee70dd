"""The explorer, in Chromium."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect


def expect_the_chosen_setting(page):
    """The numbers and both pictures belong to the setting that the controls show."""
    explorer = page.locator(".explorer")
    data = json.loads(explorer.get_attribute("data-settings"))
    key = "|".join(control.input_value() for control in explorer.get_by_role("combobox").all())
    chosen = data["settings"][key]
    expect(explorer.get_by_role("status")).to_contain_text(f"Width {chosen['width']:.3f}")
    shown = float(explorer.locator(".scores b").first.inner_text().partition("%")[0])
    assert abs(shown - 100 * chosen["coverage"]) < 0.051
    # The legend has one dot of its own.
    expect(explorer.locator(".sample circle")).to_have_count(
        len(data["x"]) - len(chosen["holes"]) + 1
    )
    hits = sum(low <= data["slope"] <= high for low, high in chosen["intervals"])
    expect(explorer.locator(".intervals .hit")).to_have_count(hits)
    expect(explorer.locator(".intervals .miss")).to_have_count(50 - hits)


def test_every_control_works_by_keyboard(visit):
    page = visit("notebooks/explorer")
    expect_the_chosen_setting(page)
    controls = page.locator(".explorer").get_by_role("combobox").all()
    assert len(controls) == 3
    for control in controls:
        before = control.input_value()
        control.press("ArrowDown")
        assert control.input_value() != before
        expect_the_chosen_setting(page)


def test_numbers_follow_the_controls_after_back(visit):
    page = visit("notebooks/explorer")
    page.get_by_label("Share missing").select_option("60%")
    page.get_by_label("Method").select_option("matching")
    page.get_by_role("link", name="Monte Carlo error").click()
    page.wait_for_url("**/honest-intervals.html*")
    page.go_back()
    expect(page.get_by_label("Method")).to_have_value("matching")
    expect_the_chosen_setting(page)


@pytest.mark.parametrize("screen", ["projector"])
def test_every_setting_draws_its_intervals_to_one_scale(visit):
    page = visit("notebooks/explorer")
    data = json.loads(page.locator(".explorer").get_attribute("data-settings"))
    drawn = page.locator(".explorer").evaluate(
        """(root, keys) => keys.map((key) => {
          const controls = root.querySelectorAll("select");
          key.split("|").forEach((value, at) => { controls[at].value = value; });
          root.dispatchEvent(new Event("change"));
          const boxes = [...root.querySelectorAll(".hit, .miss")].map((bar) => bar.getBBox());
          return boxes.map((box) => [box.x, box.x + box.width]);
        })""",
        list(data["settings"]),
    )
    places = np.ravel(drawn)
    ends = np.ravel([setting["intervals"] for setting in data["settings"].values()])
    assert np.allclose(np.polyval(np.polyfit(ends, places, 1), ends), places, atol=0.1)
    assert places.min() >= 0 and places.max() <= 400 and np.ptp(places) > 300


@pytest.mark.parametrize("screen", ["projector"])
def test_it_fits_a_projector_with_labels_larger_than_the_prose(visit):
    page = visit("notebooks/explorer")
    room = (
        page.viewport_size["height"] - page.locator(".bd-header-article").bounding_box()["height"]
    )
    assert page.locator(".explorer").bounding_box()["height"] <= room
    sizes = page.locator(".explorer :is(text, label, select, .scores span)").evaluate_all(
        """labels => labels.map((label) =>
          parseFloat(getComputedStyle(label).fontSize) * (label.getScreenCTM?.().a ?? 1))"""
    )
    assert min(sizes) >= 18
