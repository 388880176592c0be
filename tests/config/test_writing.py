import errno
from pathlib import Path

import pytest

from tripot.config import files


@pytest.fixture
def hold(monkeypatch):
    """Refuses to replace a file, as Windows does while it is open, for some seconds of sleep."""

    def hold(seconds):
        slept, replace = [], Path.replace

        def refuse(draft, path):
            if sum(slept) < seconds:
                raise PermissionError(errno.EACCES, "Access is denied")
            return replace(draft, path)

        monkeypatch.setattr(files.time, "sleep", slept.append)
        monkeypatch.setattr(Path, "replace", refuse)

    return hold


def test_a_file_that_is_held_open_for_a_moment_is_written(tmp_path, hold):
    hold(3)
    files.write_file(tmp_path / "a", "new")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "new"}


def test_a_file_that_stays_open_is_kept_and_the_cause_is_named(tmp_path, hold):
    (tmp_path / "a").write_text("old")
    hold(60)
    with pytest.raises(PermissionError, match="open in another program"):
        files.write_file(tmp_path / "a", "new")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "old"}


def test_a_file_that_two_write_at_once_is_one_of_theirs_whole(tmp_path, monkeypatch):
    fsync = files.os.fsync

    def meanwhile(descriptor):
        monkeypatch.setattr(files.os, "fsync", fsync)
        files.write_file(tmp_path / "a", "the other's longer text")

    monkeypatch.setattr(files.os, "fsync", meanwhile)
    files.write_file(tmp_path / "a", "mine")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "mine"}
