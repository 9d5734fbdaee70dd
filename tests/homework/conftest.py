from pathlib import Path

import pytest
from solving import SECRET


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A teacher's folder, as the current one."""
    monkeypatch.chdir(tmp_path)
    Path("secret.txt").write_text(SECRET + "\n")
    Path("class.csv").write_text("student\nann\nbob\ncy\n")
    Path("answers").mkdir()
