"""The names of saves, as players type them."""

import unicodedata

import pytest

from engine import DataError, DataWarning, Simulation

NAMES = ["सहेजें", "บันทึก", "ذخ\u200cی", "Cafe\u0301", "存" * 99 + "一", "存" * 99 + "二", "aux", "COM1", "end ", "end"]


def test_every_name_has_a_file_of_its_own_that_any_system_could_hold():
    sim = Simulation.from_yaml(f"game: {'界' * 100}\nentities: {{a: {{}}}}")
    for name in NAMES:
        assert not sim.world.has_save(name)
        sim.step()
        path = sim.save(name)
        assert len(path.name.encode()) <= 255 and path.name.split(".")[0] not in ("aux", "COM1")
    for tick, name in enumerate(NAMES, 1):
        sim.restore(unicodedata.normalize("NFC", name))
        assert sim.tick == tick


@pytest.mark.parametrize("name", ["", "a/b", "..", "a\\b", "a:b", "a\n", " a", "\u0301a", "a" * 101])
def test_a_name_that_is_a_path_or_no_word_is_refused(name):
    with pytest.raises(DataError, match="name of a save"):
        Simulation.from_yaml("entities: {a: {}}").save(name)


def test_a_folder_that_cannot_be_made_fails_the_save_and_not_the_game(monkeypatch, tmp_path):
    monkeypatch.setenv("FELLWALK_USER_DATA", str(tmp_path / ("x" * 300)))
    sim = Simulation.from_yaml("entities: {a: {}}")
    assert not sim.world.has_save("quick")
    sim.world.save("quick")
    with pytest.warns(DataWarning, match="save failed"):
        sim.step(2)
    assert sim.events.counts["save_failed"] == 1
