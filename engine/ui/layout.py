"""Places on the screen, in points: x to the right and y down.

The stage is 1280 x 720 points, as large as fits in the middle of the window. Menus and the pointer live on it, so a
replay's clicks land alike in every window. The rest of the HUD has the same scale, but reaches the window's edges.
"""

from typing import Literal, NamedTuple, TypeAlias

Anchor: TypeAlias = Literal[
    "top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"
]
Pair: TypeAlias = tuple[float, float]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, center: Pair, width: float, height: float) -> "Rect":
        return cls(center[0] - width / 2, center[1] - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> Pair:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, point: Pair) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(self, x: float, y: float) -> "Rect":
        return Rect(self.x + x, self.y + y, self.width - 2 * x, self.height - 2 * y)

    def moved(self, x: float, y: float) -> "Rect":
        return Rect(self.x + x, self.y + y, self.width, self.height)

    def place(self, size: Pair, anchor: Anchor, offset: Pair = (0.0, 0.0)) -> "Rect":
        """Something of `size` inside this, against the side or corner that `anchor` names."""
        across, down = shares_of(anchor)
        x, y = self.x + (self.width - size[0]) * across, self.y + (self.height - size[1]) * down
        return Rect(x + offset[0], y + offset[1], *size)


STAGE = Rect(0, 0, 1280, 720)


def shares_of(anchor: str) -> Pair:
    """How far across and down an anchor lies, from 0 to 1."""
    across = 0.0 if "left" in anchor else 1.0 if "right" in anchor else 0.5
    return across, 0.0 if "top" in anchor else 1.0 if "bottom" in anchor else 0.5


def pixels_per_point(size: tuple[int, ...]) -> float:
    return min(size[0] / STAGE.width, size[1] / STAGE.height)


def screen_rect(size: tuple[int, ...]) -> Rect:
    """A picture of `size` pixels, in the stage's points."""
    scale = pixels_per_point(size)
    return Rect.around(STAGE.center, size[0] / scale, size[1] / scale)


def to_stage(pixel: Pair, size: tuple[int, ...]) -> Pair:
    """A place in a picture of `size`, from its top left corner, in the stage's points."""
    screen, scale = screen_rect(size), pixels_per_point(size)
    return screen.x + pixel[0] / scale, screen.y + pixel[1] / scale
