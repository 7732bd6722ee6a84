"""The files of a checkout that follow from its code."""

from pathlib import Path

from engine import Registry
from engine.scene.builtin import PLUGINS
from game.paths import DATA
from tools.reference.catalog import Catalog
from tools.reference.member_page import member_page
from tools.reference.pages import reference_page
from tools.reference.project import registry_for
from tools.reference.schemas import schema_files


def generated_files() -> dict[Path, str]:
    """The schemas know the sample game's components, since its files name them. The reference is the engine's."""
    files = {DATA / "schemas" / name: text for name, text in schema_files(Catalog(registry_for([DATA]))).items()}
    pages = {"reference.md": reference_page(Catalog(Registry(PLUGINS))), "members.md": member_page()}
    return files | {DATA.parent / "docs" / name: text for name, text in pages.items()}
