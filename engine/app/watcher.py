"""Notices edits to files, and waits for whoever is writing them to finish."""

import logging
import math
import threading
from pathlib import Path

from engine.config.versions import Versions, outdated

LOOK_EVERY = 0.1
LOOK_EVERY_WHILE_WATCHING = 1.0
"""Seconds. Some drives accept a watch and then report nothing."""
SETTLING = 0.04
"""Seconds for which edited files must stay as they are."""
SETTLING_IF_BLANK = 0.75
"""The same if one is missing or empty, as it is for a moment while some editors save."""

log = logging.getLogger("fellwalk")


class Watcher:
    """The files' stamps decide what has changed. The operating system only says when they are worth a look."""

    def __init__(self) -> None:
        self._notifier: _Notifier | None = None
        self._files: set[Path] = set()
        self._since_look = math.inf
        self._seen: Versions = {}
        self._unchanged_for = 0.0

    def settled(self, versions: Versions, seconds: float) -> set[Path]:
        """Call it every frame. The files that differ from `versions`, once none of them is still being written."""
        self._since_look += seconds
        self._unchanged_for += seconds
        fired = self._notifier is not None and self._notifier.has_fired()
        interval = LOOK_EVERY_WHILE_WATCHING if self._notifier and self._notifier.works else LOOK_EVERY
        if not (fired or self._seen or self._since_look >= interval):
            return set()
        self._since_look = 0.0
        self._watch(versions)
        if (now := outdated(versions)) != self._seen:
            self._seen, self._unchanged_for = now, 0.0
        is_blank = any(not stamp or not stamp[1] for stamp in now.values())
        if self._unchanged_for < (SETTLING_IF_BLANK if is_blank else SETTLING):
            return set()
        self._seen, self._since_look = {}, math.inf  # a reload may name new files, so look again at once
        return set(now)

    def close(self) -> None:
        if self._notifier:
            self._notifier.close()

    def _watch(self, versions: Versions) -> None:
        """Folders, not files: an editor that saves by renaming leaves a watch on the old file behind."""
        if versions.keys() != self._files:
            self._files = set(versions)
            folders = {
                name.parent for path in versions for name in ((path, path.resolve()) if versions[path] else (path,))
            }
            if self._notifier is None or not folders <= self._notifier.folders:
                self.close()
                self._notifier = _Notifier(folders)


class _Notifier:
    """Fires when anything happens in some folders. Where they cannot be watched it never `works`."""

    def __init__(self, folders: set[Path]) -> None:
        self.folders, self.works = folders, False
        self._fired, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._listen, name="fellwalk-watcher", daemon=True)
        self._thread.start()

    def has_fired(self) -> bool:
        if fired := self._fired.is_set():
            self._fired.clear()
        return fired

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _listen(self) -> None:
        try:
            import watchfiles

            for changes in watchfiles.watch(
                *self.folders,
                watch_filter=None,
                recursive=False,
                debounce=30,
                step=15,
                stop_event=self._closing,
                rust_timeout=500,
                yield_on_timeout=True,
            ):
                if changes or not self.works:
                    self._fired.set()
                self.works = True
        except Exception as error:  # a folder that is not there, a limit on watches, a drive that has none
            log.debug("files cannot be watched, so they will be looked at in turn: %s", error)
        self.works = False
