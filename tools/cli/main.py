"""Runs a command, and turns what goes wrong into a message and an exit status: 1 for bad data, 2 for bad usage."""

import atexit
import gc
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence

from tools.cli.arguments import parse_arguments

INTERRUPTED = 130
GARBAGE_THRESHOLDS = (100_000, 20, 100)
"""A start makes a million objects that last. At Python's usual pace, searching them for garbage takes a fifth of it."""


def _start_without_collecting() -> None:
    """What importing makes is there for good, so it is never searched for garbage."""
    gc.disable()
    importlib.import_module("engine")
    gc.freeze()
    gc.set_threshold(*GARBAGE_THRESHOLDS)
    gc.enable()
    atexit.register(gc.freeze)


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name in any script must not stop a narrow console
    arguments = parse_arguments(sys.argv[1:] if words is None else words)
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

    if words is None:  # this process is the command's own
        _start_without_collecting()

    from engine import DataError, DataWarning

    with warnings.catch_warnings(action="default", category=DataWarning):
        warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
        try:
            return int(importlib.import_module(f"tools.cli.commands.{arguments.command}").run(arguments))
        except KeyboardInterrupt:
            return INTERRUPTED
        except BrokenPipeError:  # whoever was reading has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
        except (DataError, OSError) as error:
            print(error, file=sys.stderr)
            return 1
