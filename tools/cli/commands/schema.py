"""`fellwalk schema`."""

from argparse import Namespace
from pathlib import Path

from tools.cli.project import default_scene, own_project
from tools.reference.catalog import Catalog
from tools.reference.project import registry_for
from tools.reference.schemas import write_schemas


def run(arguments: Namespace) -> int:
    own = own_project()
    folder = arguments.out or (own.scene.parent if own else Path("data")) / "schemas"
    catalog = Catalog(registry_for(arguments.scenes or [default_scene().parent]))
    print(*write_schemas(catalog, folder), sep="\n")
    return 0
