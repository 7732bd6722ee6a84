"""The project's prefabs and models, to drag into the scene."""

import time
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from imgui_bundle import imgui

from engine.core.errors import DataError
from engine.editor.panels.controls import is_double_clicked, row
from engine.editor.panels.viewport import Viewport
from engine.editor.project import Asset, assets_of, files_in
from engine.editor.session import Session
from engine.inspector.panels.theme import tooltip

RESCAN_SECONDS = 5.0


class Assets:
    def __init__(self, session: Session, viewport: Viewport) -> None:
        self.session, self.viewport, self.search = session, viewport, ""
        self.files: list[Path] = files_in(session.folder)
        self._scanned = time.monotonic()
        self._assets: list[Asset] = []
        self._version: object = None

    def show(self) -> None:
        imgui.set_next_item_width(-1)
        self.search = imgui.input_text_with_hint("##assets", "Search the project", self.search)[1]
        imgui.begin_child("assets")
        self._look_again()
        words = self.search.casefold().split()
        found = [asset for asset in self._assets if all(word in asset.label.casefold() for word in words)]
        for group, assets in groupby(found, lambda asset: asset.group):
            if imgui.collapsing_header(group, imgui.TreeNodeFlags_.default_open):
                for asset in assets:
                    self._asset(asset)
        imgui.end_child()

    def _asset(self, asset: Asset) -> None:
        row(asset.label.rpartition("/")[2], False, 6, (asset.group, asset.label))
        if imgui.is_item_active() and imgui.is_mouse_dragging(0):
            self.viewport.carried = asset
        elif is_double_clicked():
            self.viewport.add_in_the_middle(asset)
        else:
            tooltip(f"{asset.label}\nDrag it into the scene")

    def _look_again(self) -> None:
        """The disk, when the pointer is here and may have come for a new file."""
        if (
            imgui.is_window_hovered()
            and not imgui.is_mouse_down(0)
            and time.monotonic() > self._scanned + RESCAN_SECONDS
        ):
            self.files, self._version = files_in(self.session.folder), None
            self._scanned = time.monotonic()
        if self._version != self.session.version:
            self._version = self.session.version
            with suppress(DataError):  # a file that is not YAML just now is reported elsewhere
                self._assets = assets_of(self.session.editor, self.files, self.session.folder)
