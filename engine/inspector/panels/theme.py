"""The panels' font, colours and spacing."""

from pathlib import Path
from typing import TypeAlias

import imgui_bundle
from imgui_bundle import imgui

Rgba: TypeAlias = tuple[float, float, float, float]

FONT_SIZE = 14.0
PAPER, WELL, RAISED = (0.07, 0.08, 0.11, 0.94), (0.13, 0.15, 0.2, 1.0), (0.2, 0.23, 0.31, 1.0)
INK, PALE, FAINT = (0.92, 0.93, 0.96, 1.0), (0.6, 0.65, 0.75, 1.0), (0.33, 0.37, 0.47, 1.0)
ACCENT, DEEP_ACCENT, FAULT = (1.0, 0.74, 0.38, 1.0), (0.52, 0.36, 0.16, 1.0), (1.0, 0.42, 0.38, 1.0)

_FONT = Path(imgui_bundle.__file__).parent / "assets" / "fonts" / "Roboto" / "Roboto-Regular.ttf"
_COLORS = {
    INK: "text",
    PALE: "text_disabled",
    PAPER: "window_bg popup_bg",
    WELL: "frame_bg title_bg title_bg_active title_bg_collapsed table_header_bg",
    RAISED: "frame_bg_hovered frame_bg_active button header border separator resize_grip",
    FAINT: "button_hovered header_hovered scrollbar_grab resize_grip_hovered",
    DEEP_ACCENT: "button_active header_active text_selected_bg plot_histogram resize_grip_active slider_grab",
    ACCENT: "check_mark slider_grab_active",
    (0.0, 0.0, 0.0, 0.0): "scrollbar_bg",
}


def apply_theme() -> None:
    """To the current context."""
    fonts, style = imgui.get_io().fonts, imgui.get_style()
    if _FONT.is_file():
        fonts.add_font_from_file_ttf(str(_FONT), FONT_SIZE)
    style.window_rounding = style.popup_rounding = 6
    style.frame_rounding = style.grab_rounding = style.child_rounding = 3
    style.item_spacing, style.frame_padding = imgui.ImVec2(6, 4), imgui.ImVec2(6, 3)
    style.scrollbar_size, style.disabled_alpha = 10, 0.7
    for color, names in _COLORS.items():
        for name in names.split():
            style.set_color_(getattr(imgui.Col_, name), imgui.ImVec4(*color))


def ink(color: Rgba, towards: Rgba | None = None, share: float = 0.0) -> int:
    """A colour for a draw list, `share` of the way to another."""
    share = min(max(share, 0.0), 1.0)
    return imgui.get_color_u32(
        imgui.ImVec4(*(a + (b - a) * share for a, b in zip(color, towards or color, strict=True)))
    )


def note(text: str, color: Rgba = PALE) -> None:
    """Wrapped text, taken as it is."""
    imgui.push_style_color(imgui.Col_.text, imgui.ImVec4(*color))
    imgui.push_text_wrap_pos(0)
    imgui.text_unformatted(text)
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()


def caption(text: str, share: float = 0.34, about: str = "") -> None:
    """A name on the left, which leaves the rest of the line to the next widget."""
    width, start = imgui.get_content_region_avail().x * share, imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    imgui.text_disabled(shown := fitted(text, width - 4))
    if shown != text or about:
        tooltip(f"{text}\n{about}".strip())
    imgui.same_line(start + width)
    imgui.set_next_item_width(-1)


def tooltip(text: str) -> None:
    """For the last item, wrapped."""
    if imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(24 * FONT_SIZE)
        imgui.text_unformatted(text)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def fitted(text: str, width: float) -> str:
    """Cut short, if it is wider than that."""
    if imgui.calc_text_size(text).x <= width:
        return text
    text = text[: max(int(width) // 3, 0)]
    while text and imgui.calc_text_size(f"{text}…").x > width:
        text = text[:-1]
    return f"{text}…"
