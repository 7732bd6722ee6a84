"""The watcher, on time that the test supplies."""

import sys
import time

import pytest

from engine.app.watcher import SETTLING_IF_BLANK, Watcher
from engine.config.versions import stamp

FRAME = 1 / 60


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.yaml").write_text("first")
    return tmp_path / "a.yaml"


@pytest.fixture
def watcher():
    yield (watcher := Watcher())
    watcher.close()


@pytest.fixture
def frames(watcher, file, monkeypatch):
    """Runs so many frames where watching fails, and gives what was reported."""
    monkeypatch.setitem(sys.modules, "watchfiles", None)
    versions = {file: stamp(file)}
    assert not watcher.settled(versions, FRAME)
    return lambda count: {path for _ in range(count) for path in watcher.settled(versions, FRAME)}


def test_where_watching_fails_an_edit_is_still_seen_within_a_fifth_of_a_second(frames, file):
    assert not frames(30)
    file.write_text("second")
    assert frames(12) == {file}


def test_a_file_is_left_alone_while_it_grows(frames, file):
    for size in range(10, 40):
        file.write_text("x" * size)
        assert not frames(2)
    assert frames(4) == {file}


@pytest.mark.parametrize("blank", [lambda file: file.unlink(), lambda file: file.write_text("")])
def test_a_missing_or_empty_file_is_given_time(frames, file, blank):
    blank(file)
    assert not frames(int(SETTLING_IF_BLANK / FRAME))
    assert frames(12) == {file}


def test_the_system_reports_each_save_by_renaming(watcher, file):
    """No time passes for the watcher, so only a report can make it look."""

    def wait_for(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            watcher.settled(versions, 0)
            time.sleep(0.01)

    versions = {file: stamp(file)}
    wait_for(lambda: watcher._notifier and watcher._notifier.works)
    for text in ("second", "and a third"):
        versions = {file: stamp(file)}
        watcher.settled(versions, 0)
        file.with_suffix(".tmp").write_text(text)
        file.with_suffix(".tmp").replace(file)
        wait_for(lambda: watcher._seen)
        assert watcher.settled(versions, 0.1) == {file}
