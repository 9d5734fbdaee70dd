"""The layouts follow Canvas's and Moodle's own exporters and importers."""

import csv
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from solving import FULL, as_json, marked

from imputelab.course.homework import main, submissions

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Quiz (11),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,,10.00,(read only)
"Doe, Zoë",101,007,zd,"One, Two, and Three","late, once
and again",9.00,90.00
"Doe, Zoë",102,1E5,zd2,One,,EX,
"@Roe, Al",103,008,ar,One,,,
"Student, Test",104,,3f2a,One,,,
"""
MOODLE = """\
"First name","Last name","ID number",Institution,Department,"Email address","Quiz: One (Real)"
Zoë,O'Neil,007,,"Own words",zoe@example.org,9.00
Al,Roe,,,,al@example.org,-
Al,Roe,009,,,al2@example.org,-
"""


def download(files):
    with zipfile.ZipFile("submissions.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "submissions.zip"


def upload():
    with open("marks-gradebook.csv", encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_canvas_round_trip(course):
    Path("class.csv").write_text(CANVAS, encoding="utf-8-sig")
    main(["tables", "class.csv", "tables"])
    index = pd.read_csv("tables/index.csv")
    assert index["student"].tolist() == ["'101", "'102", "'103", "'104"]
    assert index["name"][0] == "Doe, Zoë"

    files = {
        "doezoë_LATE_101_5001_answers-1.json": as_json("101"),
        "doezoë_101_5002_homework.ipynb": "{}",
        "doezoë_102_5003_doezoë_101_5001_answers.json": as_json("101", holes=0),
        "roeal_103_5004_answers.json": as_json("103", holes=0),
    }
    marks = marked(download(files))
    assert marks["total"].tolist() == [FULL, -1, FULL - 1, -1]
    assert ["A copy?" in remark for remark in marks["remarks"]] == [True, True, False, False]
    assert upload() == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework numbers"],
        ["Points Possible", "", "", "", "", "6"],
        ["Doe, Zoë", "101", "007", "zd", "One, Two, and Three", "6"],
        ["", "103", "008", "ar", "One", "5"],
    ]


def test_canvas_with_split_names_moved_columns_and_another_identifier(course):
    Path("class.csv").write_text(
        "Section,LastName,FirstName,ID,SIS User ID,SIS Login ID\n"
        ",    Points Possible,,,,\nOne,Doe,Jo,101,007,jd\nOne,Roe,Al,102,008,ar\n"
    )
    files = {"doejo_101_1_a.json": as_json("007"), "roeal_102_2_a.json": as_json("007", holes=0)}
    marked(download(files), "--column", "SIS User ID")
    assert upload()[2:] == [["Doe", "Jo", "101", "007", "jd", "One", "6"]]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_round_trip(course, joint):
    Path("class.csv").write_text(MOODLE, encoding="utf-8")
    files = {
        f"Zoë ONeil_31_assignsubmission_file{joint}a.json": as_json("zoe@example.org"),
        f"Al Roe_32_assignsubmission_file{joint}a.json": as_json("al@example.org"),
        f"Al Roe_33_assignsubmission_file{joint}a.json": as_json("zoe@example.org", holes=0),
    }
    marks = marked(download(files))
    assert "A copy?" in marks.loc["zoe@example.org", "remarks"]
    assert upload() == [
        ["First name", "Last name", "Email address", "Homework numbers"],
        ["Zoë", "O'Neil", "zoe@example.org", "6"],
        ["Al", "Roe", "al@example.org", "6"],
    ]


def test_two_students_never_share_an_identifier(course):
    Path("class.csv").write_text(CANVAS, encoding="utf-8")
    with pytest.raises(SystemExit, match="line 6: two students"):
        main(["tables", "class.csv", "tables", "--column", "Student"])


def test_a_zip_is_read_in_place_and_a_damaged_file_stops_nothing(course, capsys):
    files = {"b.json": as_json("bob"), "../a.json": as_json("ann"), "__MACOSX/._a.json": "x"}
    path = Path(download(files))
    content = bytearray(path.read_bytes())
    content[60] ^= 0xFF  # inside the first file's packed bytes
    path.write_bytes(content)
    assert marked(path.name)["total"].tolist() == [FULL, -1, -1]
    said = capsys.readouterr().out
    assert "'b.json': not marked. It cannot be opened" in said and "MACOSX" not in said
    assert not Path("../a.json").exists()


@pytest.mark.parametrize("limit, value", [("LARGEST_ZIP", 5000), ("MOST_FILES", 1)])
def test_a_zip_past_the_limit_is_refused(course, monkeypatch, limit, value):
    monkeypatch.setattr(submissions, limit, value)
    with pytest.raises(SystemExit, match="past the limit"):
        marked(download({"a.json": as_json("ann"), "b.json": " " * 10_000}))


def test_half_a_zip_is_refused(course):
    path = Path(download({"a.json": as_json("ann")}))
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(SystemExit, match="whole zip"):
        marked(path.name)
