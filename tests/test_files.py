"""Holding a folder, on file systems with and without locks."""

import errno
import os

import pytest

from egg_numerals.errors import InputError
from egg_numerals.files import holding

fcntl = pytest.importorskip("fcntl")


def flock_fails_with(monkeypatch, number):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", flock)


def test_a_held_folder_is_refused_until_it_is_let_go(tmp_path):
    with holding(tmp_path), pytest.raises(InputError) as refusal, holding(tmp_path):
        pass
    assert f"another process is running in {tmp_path}" in str(refusal.value)
    with holding(tmp_path):
        assert (tmp_path / ".lock").exists()


@pytest.mark.filterwarnings("ignore:.*flock")
def test_without_flock_a_folder_is_held_and_a_stale_lock_is_explained(tmp_path, monkeypatch):
    flock_fails_with(monkeypatch, errno.ENOSYS)
    with holding(tmp_path), pytest.raises(InputError, match=r"delete .*\.lock"), holding(tmp_path):
        pass


def test_a_file_system_that_refuses_locks_is_named(tmp_path, monkeypatch):
    flock_fails_with(monkeypatch, errno.ENOLCK)
    with pytest.raises(InputError, match="cannot lock a file"), holding(tmp_path):
        pass
