import os
from pathlib import Path

import pandas as pd
import pytest
from solving import FULL, SECRET, as_json, least_squares, marked, right_answers, send, solve

from imputelab.course.homework import Trial, main, plot_class
from imputelab.course.homework.class_list import read_class

pytestmark = pytest.mark.usefixtures("course")


def make_tables():
    main(["tables", "class.csv", "tables"])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffstudent\r\n007\r\n\r\nNA\r\n007\r\n",
        " Student \n 007\nNA ",
        'name,student\n"Doe, A",007\n,\nno number,\nB,NA,\n',
        "student,name\r007,A\rNA\r",
        'student,note\n007,"two\nlines"\nNA,\n',
    ],
)
def test_class_lists_as_people_save_them(text):
    Path("class.csv").write_bytes(text.encode())
    assert list(read_class(Path("class.csv")).rows) == ["007", "NA"]


@pytest.mark.parametrize(
    "content, message",
    [
        (b"", "no heading 'student'"),
        (b"ann\nbob\n", "no heading 'student'"),
        (b"Autumn term\nstudent\nann\n", "first line"),
        (b"name;student\nA;007\n", "name;student.*commas"),
        (b"student,student\nann,bob\n", "twice"),
        (b"student\n", "no students"),
        (b"student\nDoe, A\n", "line 2"),
        (b'student\n"ann\nbob\ncy\n', "line 2.*quotes"),
        (b'student,name\nann,A\nbob,"B\ncy,C\n', "line 3.*quotes"),
        (b'student,name\nann,"A\nbob,B"\ncy,C\n', "line 2.*quotes"),
        ("student\nZo\xeb\n".encode("cp1252"), "UTF-8"),
    ],
)
def test_a_doubtful_class_list_is_refused(content, message):
    Path("class.csv").write_bytes(content)
    with pytest.raises(SystemExit, match=message):
        make_tables()


def test_awkward_identifiers_get_their_own_files_and_stay_text():
    students = ["ann", "Ann", "Zoë", "=1+1", "../x", "007", "1E5", "mar1", "@a", "$x^$"]
    Path("class.csv").write_text("\n".join(["student", *students]), encoding="utf-8")
    make_tables()
    index = pd.read_csv("tables/index.csv")
    assert len({path.name.lower() for path in Path("tables").iterdir()}) == len(students) + 1
    for student, name in zip(students, index["file"].str.removeprefix("'")):
        assert Path("tables", name).read_text() == Trial(student, SECRET).csv

    send("mine.json", as_json("007", paragraph="\n=A1;=A2\n\ud800"))
    marks = marked()
    as_text = students[:3] + [f"'{student}" for student in students[3:]]
    assert list(marks.index) == list(index["student"]) == as_text
    assert marks.loc["'007", ["total", "paragraph"]].tolist() == [FULL, "'=A1; =A2 ?"]
    assert Path("marks-gradebook.csv").read_text() == "student,Homework numbers\n007,6\n"


def test_bad_files_are_named_and_stop_nothing(capsys):
    send("late/first.txt", as_json("ann"), encoding="utf-16")
    bad = {
        "empty.json": "",
        "list.json": "[1]",
        "deep.json": "[" * 10**5,
        "huge.json": as_json("bob") + " " * 10**6,
        "cy.ipynb": "{}",
        "stranger.json": as_json("dee"),
    }
    for name, text in bad.items():
        send(name, text)
    marks = marked()
    said = capsys.readouterr().out
    assert all(f"{name!r}: not marked" in said for name in [*bad, "bob", "cy"])
    assert marks["total"].tolist() == [FULL, -1, -1] and "cy.ipynb" in marks["remarks"]["cy"]


@pytest.mark.parametrize("depth", [500, 5_000, 30_000, 100_000])
def test_a_deeply_nested_value_stops_nothing(depth):
    send("a.json", as_json("ann"))
    deep = "[0," * depth + "0" + "]" * depth
    send("b.json", as_json("bob", holes="DEEP", paragraph="DEEP").replace('"DEEP"', deep))
    totals = marked()["total"]
    assert totals["ann"] == FULL and totals["bob"] in (-1, FULL - 1)


@pytest.mark.parametrize(
    "own, copy, total",
    [
        ("ann.json", "bob.json", FULL),
        ("ann/answers.json", "bob/ann.json", FULL),
        ("hw_ann_1.json", "other.json", FULL),
        ("answers.json", "hw_bob.json", FULL),
        ("one.json", "other.json", -1),
        (None, "bob.json", -1),
    ],
)
@pytest.mark.parametrize("edits", [{"holes": 0}, {}])
def test_a_copy_is_reported_and_the_owner_marked(capsys, own, copy, total, edits):
    send("cy.json", as_json("cy"))
    send(copy, as_json("ann", **edits))
    if own:
        send(own, as_json("ann"))
    marks = marked()
    assert marks["total"].tolist() == [FULL if own and not edits else total, -1, FULL]
    assert copy in marks["remarks"]["ann"] and copy in capsys.readouterr().out
    assert (copy in marks["remarks"]["bob"]) == ("bob" in copy)


@pytest.mark.parametrize("name", ["1.json", "answers (1).json"])
def test_an_identifier_in_a_name_by_chance_costs_nothing(name):
    Path("class.csv").write_text("student\n1\n2\n")
    send(name, as_json("2"))
    assert marked()["total"].tolist() == [-1, FULL]


def test_a_paragraph_is_whole_or_the_remarks_say_why():
    long = " ".join(["word"] * 2000)
    send("a.json", as_json("ann", paragraph=long))
    send("b.json", as_json("bob", paragraph=long * 2))
    send("c.json", as_json("cy", paragraph="\nWrite here.\n"))
    marks = marked()
    assert marks["paragraph"][["ann", "cy"]].tolist() == [long, ""]
    assert "2,000 words" in marks["remarks"]["ann"] and "cut at" in marks["remarks"]["bob"]
    assert marks["remarks"]["cy"] == "No paragraph."


def test_the_plot_measures_each_interval_from_its_own_truth():
    send("a.json", as_json("ann"))
    send("b.json", as_json("bob", **solve(Trial("bob", SECRET), least_squares)))
    send("c.json", as_json("cy", estimate=1e308, ci_high=1e308, ci_low=1e307))
    sound, rest = plot_class(marked()).axes
    (low, _), (high, _) = sound.collections[0].get_segments()[0]
    truth = Trial("ann", SECRET).truth
    expected = [right_answers("ann")[end] - truth for end in ("ci_low", "ci_high")]
    assert [low, high] == pytest.approx(expected, abs=1e-3)
    assert "2 of 2 miss" in rest.get_title() and "1 off the scale" in rest.get_xlabel()
    assert Path("marks.png").read_bytes().startswith(b"\x89PNG")


def test_earlier_files_are_kept():
    make_tables()
    Path("tables/index.csv").write_text("with my notes")
    make_tables()
    make_tables()
    assert [path.read_text() for path in Path("tables").glob("*earlier*")] == ["with my notes"]

    send("a.json", as_json("ann"))
    Path("marks.png").write_text("last year's")
    Path("marks-earlier-1.png").write_text("the year before's")
    marked()
    kept = [Path(f"marks-earlier-{n}.png").read_text() for n in (1, 2)]
    assert kept == ["the year before's", "last year's"]


@pytest.mark.parametrize("command, folder", [("tables", "tables"), ("mark", "answers")])
@pytest.mark.parametrize("finished", [0, 2])
def test_an_interrupted_run_leaves_whole_files_and_can_be_repeated(
    monkeypatch, command, folder, finished
):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def interrupt(descriptor):
        if len(files()) > len(before) + finished:
            os.ftruncate(descriptor, 10)
            raise KeyboardInterrupt

    send("a.json", as_json("ann"))
    before = files()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "fsync", interrupt)
        main([command, "class.csv", folder])
    left = files()
    main([command, "class.csv", folder])
    assert len(left) == len(before) + finished and left.items() < files().items()


def test_another_secret_is_noticed(capsys):
    make_tables()
    send("a.json", as_json("ann"))
    Path("secret.txt").write_text(SECRET + "!")
    with pytest.raises(SystemExit, match="another secret"):
        make_tables()
    with pytest.raises(SystemExit, match="Nothing"):
        marked()
    assert "Are the secret" in capsys.readouterr().out and not Path("marks.csv").exists()


def test_a_mislaid_secret_is_not_replaced():
    make_tables()
    Path("secret.txt").unlink()
    with pytest.raises(SystemExit, match="another secret"):
        make_tables()
    with pytest.raises(SystemExit, match="no secret.txt"):
        marked()


def test_a_weak_or_exposed_secret_and_overwriting_are_refused():
    with pytest.raises(SystemExit, match="given out"):
        main(["tables", "class.csv", "."])
    with pytest.raises(SystemExit, match="new .csv"):
        main(["mark", "class.csv", "answers", "class.csv"])
    Path("secret.txt").write_text("varied-statistics101")
    with pytest.raises(SystemExit, match="guessed"):
        make_tables()


def test_help_names_both_commands(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    assert "{tables,mark}" in capsys.readouterr().out
