"""`released/` was written by version 0.2.0: a secret, its tables, answers and their marks."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from solving import SECRET, marked

from imputelab.course.homework import Trial, main

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def released(tmp_path, monkeypatch):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive("tables.tar.xz")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_secret_still_gives_the_same_tables(released):
    given_out = contents("tables")
    main(["tables", "class.csv", "tables"])
    main(["tables", "class.csv", "again"])
    assert len(given_out) == 4 and contents("tables") == contents("again") == given_out


def test_the_answers_get_the_same_marks(released):
    before = pd.read_csv(Path("marks.csv").rename("before.csv"), index_col="student")
    after = marked()
    assert list(after.columns) == list(before.columns)
    same = before.columns.drop(["remarks", "paragraph"])
    pd.testing.assert_frame_equal(after[same], before[same])
    assert after["paragraph"].tolist() == before["paragraph"].replace("Write here.", "").tolist()


def test_a_plain_secret_still_knows_canvass_students_by_name(released):
    Path("class.csv").write_text('Student,ID,SIS Login ID,Section\n"Doe, A",101,doe,One\n')
    Path("marks.csv").unlink()
    assert marked()["total"].to_dict() == {"Doe, A": 2}


@pytest.mark.parametrize(
    "secret, code", [("only the instructor knows this", "T1110a9f5df"), (SECRET, "Te329575abf")]
)
def test_tables_do_not_change_between_releases(secret, code):
    # If this fails, a class that already has its tables can no longer be marked.
    assert Trial("ann", secret).code == code
