"""A plugin's own drawing."""

import pytest

from engine import DataError, Registry, Simulation
from engine.app.offscreen import screenshot, studio
from engine.ecs.plugins import PASS_SLOTS
from tests.graphics import needs_gl

SCENE = """
render: {antialias: none, tonemap: none, bloom: 0}
entities: {it: {shape: {box: 1}, material: {color: "#ff000080", unlit: true}}}
"""
FILL = """
#include "glsl/screen.glsl"
#ifdef FRAGMENT
out vec4 color;
void main() { color = vec4(0.0, 0.0, 1.0, 1.0); }
#endif
"""


@pytest.fixture
def fill(tmp_path):
    from engine.render.gl import set_state
    from engine.render.objects import Buffer
    from engine.render.passes import Pass

    class Fill(Pass):
        name = "fill"

        def draw(self, frame, targets):
            self.buffer = Buffer(self)
            set_state()
            self.gpu.program(tmp_path / "fill.glsl").use()
            self.gpu.draw_screen()

    (tmp_path / "fill.glsl").write_text(FILL)
    return Fill


def drawn(plugin):
    """The pixel in the middle, which shows the box, and one of the sky."""
    picture = screenshot(Simulation.from_yaml(SCENE, plugins=[plugin]), (9, 9))
    return picture[4, 4].tolist(), picture[0, 0].tolist()


@needs_gl
def test_a_pass_draws_in_its_slot_and_goes_with_its_world(fill):
    from engine.render.objects import live_objects

    assert tuple(step.name for step in studio().renderer.passes) == PASS_SLOTS
    blue, (plain, sky) = [0, 0, 255], drawn(lambda registry: None)
    assert drawn(lambda registry: registry.render_pass(fill, after="opaque")) == (plain, sky)
    assert drawn(lambda registry: registry.render_pass(fill, after="sky")) == ([188, 0, 187], blue)
    objects = live_objects.copy()
    assert drawn(lambda registry: registry.render_pass(fill)) == (blue, blue)
    assert live_objects == objects
    assert drawn(lambda registry: registry.overlay(lambda gpu: fill(gpu).draw)) == (blue, blue)
    assert drawn(lambda registry: None) == (plain, sky)


def test_with_no_graphics_no_pass_is_made_but_its_slot_is_checked():
    Simulation.from_yaml(SCENE, plugins=[lambda registry: registry.render_pass(pytest.fail)]).step()
    with pytest.raises(DataError, match="did you mean `opaque`"):
        Registry().render_pass(print, after="opague")
