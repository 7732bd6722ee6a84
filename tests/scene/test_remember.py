from engine import Config, Remember, Simulation


def test_it_is_off_unless_asked_for_and_lasts_through_a_change_of_scene(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.scene.yaml").write_text("entities:")
    assert not Simulation.load(tmp_path / "a.scene.yaml").world.setting(Remember).on
    sim = Simulation.load(tmp_path / "a.scene.yaml", overrides={"remember": True})
    sim.change_scene("b.scene.yaml")
    assert sim.world.setting(Remember).on


def test_a_game_that_defined_the_key_itself_keeps_it():
    class Own(Config):
        shorthand = "on"
        on: bool = False

    own = [lambda registry: registry.setting("remember", Own)]
    assert Simulation.from_yaml("entities:", overrides={"remember": True}, plugins=own).world.setting(Own).on
