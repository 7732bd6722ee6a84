import os
from dataclasses import dataclass

import numpy as np
import pytest

from engine.core import disk_cache
from engine.core.disk_cache import cached_on_disk, content_key, derived_folder


@pytest.fixture
def squares(tmp_path, monkeypatch):
    """A cached function, which lists what it had to work out."""
    monkeypatch.setenv("FELLWALK_CACHE", str(tmp_path / "cache"))

    def of(count):
        def make():
            of.made.append(count)
            return {"squares": np.arange(count) ** 2}

        return cached_on_disk([count], make)["squares"].tolist()

    of.made = []
    return of


def test_equal_inputs_are_worked_out_once(squares):
    assert [squares(3), squares(2), squares(3)] == [[0, 1, 4], [0, 1], [0, 1, 4]]
    assert squares.made == [3, 2]


def test_inputs_that_differ_in_any_way_have_different_keys():
    zeros = [np.zeros(4), np.zeros((2, 2)), np.zeros(4, np.int64), bytes(32)]
    inputs = [[b"ab", b"c"], [b"a", b"bc"], ["1"], [1], [1.0], [b"1"], *([each] for each in zeros)]
    assert len(set(map(content_key, inputs))) == len(inputs)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:99] + data[:98:-1]])
def test_a_damaged_entry_is_made_again(squares, damage):
    squares(3)
    (entry,) = derived_folder().iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert squares(3) == squares(3) == [0, 1, 4] and squares.made == [3, 3]


def test_a_folder_that_cannot_be_written_costs_only_time(squares, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert squares(2) == squares(2) == [0, 1] and squares.made == [2, 2]


def test_past_its_size_the_least_recently_used_goes(squares, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_CACHED_BYTES", 20_000)
    for count in (1000, 1001):
        squares(count)
        for entry in derived_folder().iterdir():
            os.utime(entry, (0, entry.stat().st_mtime - 10))
    for count in (1000, 1002, 1000, 1001):
        squares(count)
    assert squares.made == [1000, 1001, 1002, 1001]


def test_many_small_entries_are_bounded_too_without_listing_the_folder_for_each(squares, monkeypatch):
    monkeypatch.setattr(disk_cache, "_MOST_ENTRIES", 160)
    listings, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listings.append(folder) or scandir(folder))
    for count in range(300):
        squares(count)
    assert 150 <= len(list(derived_folder().iterdir())) <= 160 and len(listings) < 60


@dataclass
class Box:
    held: object


def test_a_key_reads_every_number_of_what_is_nested_but_not_what_it_is_told_to_ignore():
    zeros, nearly = np.zeros(5000), np.where(np.arange(5000) == 2500, 1e-300, 0)
    for nested in (Box, lambda array: [(array,)], lambda array: {"a": Box([array])}):
        assert content_key([nested(zeros)]) == content_key([nested(zeros.copy())]) != content_key([nested(nearly)])
    first, second = Box(1), Box(2)
    assert content_key([first, second, first]) != content_key([first, second, second])
    assert content_key([Box("a")], ignoring=(str,)) == content_key([Box("b")], ignoring=(str,))
