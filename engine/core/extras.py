"""The optional dependencies that pyproject.toml calls extras."""

import sys


def how_to_install(extra: str) -> str:
    """By path, since the engine is on no package index. It names this Python, which may be a checkout's `.venv`."""
    return f'in a checkout of the engine: "{sys.executable}" -m pip install ".[{extra}]"'
