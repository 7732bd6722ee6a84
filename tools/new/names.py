"""A Python package's name, from a folder's."""

import importlib.util
import keyword
import re
import sys
import unicodedata

_TAKEN = ("engine", "game", "tools", "data", "tests", "main", "fellwalk", "conftest", "pytest")


def package_name(folder_name: str) -> str:
    plain = unicodedata.normalize("NFKD", folder_name.casefold()).encode("ascii", "ignore").decode()
    name = "_".join(re.findall(r"[a-z0-9]+", plain))[:60].strip("_") or "my_game"
    if name[0].isdigit():
        name = f"game_{name}"
    while _is_taken(name):
        name = f"my_{name}"
    return name


def _is_taken(name: str) -> bool:
    if name in _TAKEN or name in sys.stdlib_module_names or keyword.iskeyword(name):
        return True
    installed = importlib.util.find_spec(name)
    return installed is not None and installed.origin is not None  # a bare folder, such as the new one, has none
