"""The questions' forms, alone in Chromium. These need no built book."""

import pytest
from playwright.sync_api import expect

from imputelab.course.exercises import ask

NOT_A_NUMBER = "Type one number"


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    yield page
    page.close()


def form_for(page, label):
    page.set_content(ask(label).data)
    return page.locator("form.quiz")


def answer(form, typed):
    form.get_by_role("textbox").fill(typed)
    form.get_by_role("textbox").press("Enter")
    return form.get_by_role("status")


@pytest.mark.parametrize(
    ("label", "reply", "spellings"),
    [
        ("L2.3b", "Correct", ["4.5", "4,5", " 4.50 ", "+4.5", "9/2", "9 / 2", "4 1/2", "4  1 / 2"]),
        ("L2.3b", "too high", ["41/2", "450"]),
        ("L2.1a", "Correct", ["10", "10."]),
        ("L2.1a", NOT_A_NUMBER, ["1 0", "1 0.0", "10/0", "0/0", "10 10", "1,0,0", "ten", "-"]),
        ("L3.1", "Correct", ["0.57", ".57", "57%", "57 %", "57"]),
        ("L3.1", "too low", ["0.57%"]),
        ("L3.5", "whole number", ["35.5", "36.4", "37"]),
        ("L5.4", "Correct", ["-1.4", "−1.4", "- 1.4", "-1 2/5"]),
    ],
)
def test_a_typed_number_is_read_as_it_is_meant(page, label, reply, spellings):
    form = form_for(page, label)
    for typed in spellings:
        expect(answer(form, typed), typed).to_contain_text(reply)


def test_typing_clears_the_verdict(page):
    form = form_for(page, "L2.1a")
    status = answer(form, "10")
    expect(status).to_have_class("right")
    form.get_by_role("textbox").press("0")
    expect(status).to_have_text("")
    expect(status).to_have_class("")


def test_choosing_again_clears_the_verdict(page):
    form = form_for(page, "L1.1")
    form.get_by_label("MCAR").check()
    form.get_by_role("button").click()
    expect(form.get_by_role("status")).to_contain_text("Correct")
    form.get_by_label("MNAR").check()
    expect(form.get_by_role("status")).to_have_text("")
