"""docs/limits.md against the code."""

import re

from engine.core.files import MEGABYTE
from tests.support import ROOT

ROWS = re.findall(r"\| ([\d,]+)( MB)? \| `([\w.]+)` \|", (ROOT / "docs/limits.md").read_text())

# The range of one key or argument, which the reference or its own error gives, or a bound inside an algorithm.
NOT_LISTED = re.compile(
    r"MAX_(WAVE_HEIGHT|DENSITY|SUN_SCATTER|BRIGHTNESS|FRAMES_ACROSS|RADIUS|POINTS|SIZE|SPEED|RATE|TIME_SCALE"
    r"|SIBLINGS|PREFERRED_ROW|GRIDS|STALE_BOXES|SETBACKS|STOREYS|SUBSTEPS|DRIFT|ROUNDS|ROUND_POINTS"
    r"|TEXT|LISTED|KEPT_RECIPES|LEVELS|ROWS|QUADS|NOTED_ERRORS)"
)


def constants():
    """Read from the text, since some of these modules need GL."""
    for path in (ROOT / "engine").rglob("*.py"):
        module = ".".join(path.relative_to(ROOT / "engine").with_suffix("").parts)
        source = path.read_text("utf-8")
        for name, value in re.findall(r"^(MAX_\w+) = (.*)", source, re.MULTILINE):
            yield f"{module}.{name}", value, "DataError" in source


def test_each_figure_is_that_of_the_code():
    values = {name: value for name, value, _ in constants()}
    assert len({name for _, _, name in ROWS}) == len(ROWS) > 80
    for figure, megabytes, name in ROWS:
        stated = int(figure.replace(",", "")) * (MEGABYTE if megabytes else 1)
        assert stated == eval(values[name], {"MEGABYTE": MEGABYTE}), name


def test_every_limit_that_can_refuse_a_file_is_listed():
    refusing = {name for name, _, refuses in constants() if refuses and not NOT_LISTED.fullmatch(name.split(".")[-1])}
    assert not refusing - {name for _, _, name in ROWS}
