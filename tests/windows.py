"""For tests in a real window: a private X server, and a process on it that gets real key presses."""

import os
import shutil
import signal
import subprocess
import time
from functools import partial

import numpy as np
import pytest
from PIL import ImageGrab

from tests.graphics import needs_gl

_MISSING = not (shutil.which("Xvfb") and shutil.which("xdotool"))
needs_a_window = [needs_gl, pytest.mark.skipif(_MISSING and not os.environ.get("CI"), reason="needs Xvfb and xdotool")]

PATIENCE = 600
"""Seconds. Only a failure waits this long; a first start has to compile."""


@pytest.fixture
def display():
    reading, writing = os.pipe()
    command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        try:
            with os.fdopen(reading) as pipe:
                number = int(pipe.readline())
            yield f":{number}"
        finally:
            server.terminate()


class Windowed:
    """A process on the private display. It is ended with the `with` block."""

    def __init__(self, display, command, folder, environment=None):
        given = environment or os.environ
        env = {key: value for key, value in given.items() if not key.startswith(("SDL_", "WAYLAND", "PYOPENGL"))}
        self.display, self.env = display, env | {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy"}
        heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it
        options = {"cwd": folder, "env": self.env, "stderr": subprocess.PIPE, "preexec_fn": heed_ctrl_c}
        self.process = subprocess.Popen(command, text=True, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()

    def xdotool(self, words):
        return subprocess.check_output(["xdotool", *words.split()], env=self.env, text=True, timeout=PATIENCE)

    def screen(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display))

    def wait_until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            if condition():
                return
            time.sleep(0.1)
        self.process.kill()
        pytest.fail(f"{what} was not seen as expected: {self.process.communicate()[1]}")

    def focus(self):
        window = int(self.xdotool("mousemove 500 200 getmouselocation").split("window:")[1])
        self.xdotool(f"windowfocus --sync {window}")
        return window

    def wait_for_a_scene(self):
        """The progress screen is dark, but for its bar and caption."""
        self.wait_until(lambda: (self.screen().max(axis=-1) > 60).mean() > 0.2, "a scene")
        self.focus()

    def finish(self):
        """Wait for it to end well, and return what it wrote to stderr."""
        errors = self.process.communicate(timeout=PATIENCE)[1]
        assert self.process.returncode == 0 and "Traceback" not in errors, errors
        return errors
