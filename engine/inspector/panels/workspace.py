"""The windows, and where they stand; the toolbar; and the table of systems."""

from imgui_bundle import imgui

from engine.animation.animator import Animator
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.world import World
from engine.inspector.layers import all_layers
from engine.inspector.pacing import Pacing, Timings
from engine.inspector.panels.animation import AnimationPanel
from engine.inspector.panels.entities import EntityPanel
from engine.inspector.panels.theme import note
from engine.inspector.selection import Selection

GAP = 8
LEFT_WIDTH, RIGHT_WIDTH, WHY_HEIGHT = 300, 400, 170
SLOWEST, FASTEST = 0.02, 2.0

_BAR = imgui.WindowFlags_.no_decoration | imgui.WindowFlags_.always_auto_resize | imgui.WindowFlags_.no_move


class Workspace:
    def __init__(self, selection: Selection, pacing: Pacing, timings: Timings) -> None:
        self.selection, self.pacing, self.timings = selection, pacing, timings
        self.layers: set[str] = set()
        """The debug drawing that is on."""
        self.entities, self.animation = EntityPanel(selection), AnimationPanel(selection)
        self.page = "Entities"
        self._screen = (0.0, 0.0)
        self._placed: set[str] = set()

    def show(self, world: World, can_edit: bool) -> None:
        screen = imgui.get_io().display_size
        if (screen.x, screen.y) != self._screen:
            self._screen, self._placed = (screen.x, screen.y), set()
        left, right = min(LEFT_WIDTH, screen.x * 0.3), min(RIGHT_WIDTH, screen.x * 0.36)
        top = self._toolbar(world) + 2 * GAP
        height = screen.y - top - GAP
        if self._begin("World", GAP, top, left, height):
            self._pages()
            if self.page == "Systems":
                self._systems()
            else:
                self.entities.show(world, can_edit)
        imgui.end()
        entity = self.selection.entity(world)
        if entity and (animator := entity.get(Animator)):
            tall = min(WHY_HEIGHT, height / 3)
            if self._begin("Animation", screen.x - right - GAP, top, right, height - tall - GAP):
                self.animation.show(entity, animator, can_edit)
            imgui.end()
            if self._begin("Why", screen.x - right - GAP, screen.y - tall - GAP, right, tall):
                self.animation.show_why(world, animator, self.pacing.paused)
            imgui.end()

    def _begin(self, title: str, x: float, y: float, width: float, height: float) -> bool:
        """A window stays where it is dragged, until the game's own is resized."""
        if title not in self._placed:
            self._placed.add(title)
            imgui.set_next_window_pos(imgui.ImVec2(x, y))
            imgui.set_next_window_size(imgui.ImVec2(max(width, 40), max(height, 40)))
        return imgui.begin(title, flags=imgui.WindowFlags_.no_focus_on_appearing)[0]

    def _pages(self) -> None:
        """Not imgui's tabs, which miss a click that comes in the same frame as the pointer."""
        for index, page in enumerate(("Entities", "Systems")):
            if index:
                imgui.same_line(spacing=16)
            if imgui.radio_button(page, page == self.page):
                self.page = page

    def _toolbar(self, world: World) -> float:
        """Returns its height."""
        pacing, button = self.pacing, imgui.ImVec2(84, 0)
        imgui.set_next_window_pos(imgui.ImVec2(GAP, GAP))
        imgui.begin("Toolbar", flags=_BAR)
        if imgui.button(f"{'Resume' if pacing.paused else 'Pause'}  F2###pause", button):
            pacing.paused = not pacing.paused
        imgui.same_line()
        if imgui.button("Step  F3", button):
            pacing.step()
        imgui.same_line()
        imgui.set_next_item_width(130)
        flags = imgui.SliderFlags_.logarithmic | imgui.SliderFlags_.always_clamp
        pacing.speed = imgui.slider_float("##speed", pacing.speed, SLOWEST, FASTEST, "speed %.2f", flags)[1]
        imgui.same_line()
        if imgui.button("1x"):
            pacing.speed = 1.0
        imgui.same_line(spacing=24)
        draw_menu(self.layers)
        imgui.same_line(spacing=24)
        imgui.text_disabled(f"tick {world.tick:,}    {imgui.get_io().framerate:.0f} fps")
        imgui.end()
        padding = 2 * imgui.get_style().window_padding.y
        return imgui.get_frame_height() + padding

    def _systems(self) -> None:
        rows = self.timings.rows()
        if not rows:
            note("No tick has run since the inspector opened.")
            return
        total, longest = sum(row.mean for row in rows), max(row.mean for row in rows)
        note(f"{total * 1000:.2f} ms a tick, of {TICK_SECONDS * 1000:.1f}")
        if imgui.begin_table("systems", 3, imgui.TableFlags_.scroll_y):
            imgui.table_setup_column("system", imgui.TableColumnFlags_.width_stretch)
            imgui.table_setup_column("mean ms", imgui.TableColumnFlags_.width_fixed, 66)
            imgui.table_setup_column("worst", imgui.TableColumnFlags_.width_fixed, 40)
            imgui.table_setup_scroll_freeze(0, 1)
            imgui.table_headers_row()
            imgui.push_style_var_y(imgui.StyleVar_.frame_padding, 0)
            for row in rows:
                imgui.table_next_column()
                imgui.text_unformatted(row.system)
                imgui.set_item_tooltip(f"phase {row.phase.name}")
                imgui.table_next_column()
                bar = imgui.ImVec2(-1, imgui.get_text_line_height())
                imgui.progress_bar(row.mean / (longest or 1), bar, f"{row.mean * 1000:.3f}")
                imgui.table_next_column()
                imgui.text_disabled(f"{row.worst * 1000:.2f}")
            imgui.pop_style_var()
            imgui.end_table()


def draw_menu(shown: set[str]) -> None:
    """A switch for each layer of debug drawing."""
    imgui.set_next_item_width(130)
    if imgui.begin_combo("##layers", f"Draw: {', '.join(sorted(shown)) or 'nothing'}", imgui.ComboFlags_.height_large):
        for name in all_layers():
            if imgui.checkbox(name, name in shown)[0]:
                shown ^= {name}
        imgui.end_combo()
