"""F1 in a real window on a private X server."""

from tests.app.test_real_window import RED, display, game  # noqa: F401
from tests.inspector.support import needs_imgui
from tests.support import ROOT
from tests.windows import needs_a_window

pytestmark = [*needs_a_window, needs_imgui]

GROUND, FIELD = (0, 255, 0), (33, 38, 51)


def test_f1_opens_the_panels_a_click_selects_and_f1_closes_them(game):  # noqa: F811
    def on_the_left(columns):
        return (columns < 300).sum()

    def shows_components(columns):
        """Without any, only the title, the search and a slider have a field's colour."""
        return on_the_left(columns) > 18_000

    game.wait_for(RED)
    uncovered = on_the_left(game.columns_of(GROUND))
    window = int(game.xdotool("mousemove 500 200 getmouselocation").split("window:")[1])
    game.xdotool(f"windowfocus --sync {window} key F1")
    game.wait_for(FIELD, shows_components)  # the player's
    assert on_the_left(game.columns_of(GROUND)) < uncovered / 4
    game.xdotool("click 1")  # on the sky
    game.wait_for(FIELD, lambda columns: not shows_components(columns))
    game.xdotool("mousemove 640 412 click 1")  # on the hero
    game.wait_for(FIELD, shows_components)
    game.xdotool("key F1")
    game.wait_for(GROUND, lambda columns: on_the_left(columns) > 0.95 * uncovered)  # the render scale may differ
    game.escape()
    assert not (ROOT / "imgui.ini").exists()
